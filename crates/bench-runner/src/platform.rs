//! The emulated device, and what is on it before any guest.

use std::path::Path;
use std::sync::Arc;

use palmos_hle::{Database, Settings, System};

use crate::{Error, Result, files};

#[derive(Clone, Debug, Default)]
pub(crate) struct Platform {
    pub(crate) settings: Settings,
    pub(crate) databases: Vec<Arc<Database>>,
    /// For the whole run, in place of the default limits.
    pub(crate) max_cycles: Option<u64>,
}

impl Platform {
    /// A fresh system, about to run the first instruction of `application`.
    pub(crate) fn launch(
        &self,
        application: &Database,
        others: &[Database],
        parameters: Option<&[u8]>,
    ) -> Result<System> {
        let mut system = System::new(self.settings).map_err(Error::failed)?;
        self.install(&mut system)?;
        for database in others.iter().chain([application]) {
            system.install(database).map_err(Error::failed)?;
        }
        system.launch(&application.name, parameters).map_err(Error::failed)?;
        Ok(system)
    }

    pub(crate) fn install(&self, system: &mut System) -> Result<()> {
        self.databases
            .iter()
            .try_for_each(|database| system.install(database))
            .map_err(Error::failed)
    }
}

/// Reads a PRC or PDB file.
pub(crate) fn read_database(path: &Path) -> Result<Database> {
    Database::parse(&files::read(path)?).map_err(|error| Error::file(path, error))
}
