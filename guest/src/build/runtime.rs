//! The archives that replace libgcc and the C library.

use std::path::PathBuf;

use super::tool::{run, tool};
use super::{BuildError, Builder, Recipe, sdk};

impl Builder {
    /// The archives to link after everything else, in this order.
    pub(super) fn runtime(&self, guest: &Recipe) -> Result<Vec<PathBuf>, BuildError> {
        let _guard = self.runtime_lock.lock();
        let name = if guest.short_int { "runtime16" } else { "runtime32" };
        let archive = self.sdk.path().join(name).with_extension("a");
        if !archive.exists() {
            let files = sdk::FILES
                .iter()
                .map(|(name, _)| *name)
                .filter(|name| name.starts_with("runtime/"));
            let mut recipe = self.sdk_recipe(guest, files);
            // Or memset's loop would become a call of memset.
            recipe.flags.push("-fno-tree-loop-distribute-patterns".into());
            let objects = self.compile(&recipe, self.sdk.path(), name)?;
            run(tool("ar").arg("rcsD").arg(&archive).args(objects))?;
        }
        Ok(vec![archive])
    }
}
