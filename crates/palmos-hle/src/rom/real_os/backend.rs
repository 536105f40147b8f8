//! The real Palm OS as a back end of [`System`](crate::System).

use std::time::Duration;

use emu_core::{Address, Clocks};
use mc68ez328::{Account, Breakdown, Machine};

use super::RealOs;
use super::state::Application;
use crate::backend::{Backend, RunMode};
use crate::rom::attendant::{Attendant, clocks};
use crate::rom::heap_use::HeapUse;
use crate::{Action, Database, Event, Fault, FaultKind, FourCc};
use crate::{LoadedResource, Observer, Peaks, Resource, SetupError};

impl Backend for RealOs {
    fn duplicate(&self) -> Box<dyn Backend> {
        Box::new(self.clone())
    }

    fn machine(&self) -> &Machine {
        &self.handheld.machine
    }

    fn machine_mut(&mut self) -> &mut Machine {
        &mut self.handheld.machine
    }

    fn install(&mut self, database: &Database) -> Result<(), SetupError> {
        self.return_to_launcher()?;
        let stored = self.uncounted(|handheld| handheld.store(database))?;
        self.installed.retain(|(other, _)| other.name != database.name);
        self.installed.push((database.clone(), stored));
        Ok(())
    }

    fn launch(&mut self, name: &str, parameters: Option<&[u8]>) -> Result<(), SetupError> {
        let found = self.installed.iter().find(|(database, _)| database.name == name);
        let (database, stored) = found.ok_or_else(|| SetupError::NotInstalled(name.to_owned()))?;
        let is_entry = |resource: &Resource| {
            (resource.kind, resource.id) == (FourCc::CODE, 1) && resource.data.len() >= 2
        };
        let code = database.resources().iter().position(is_entry);
        let Some(code) = code.and_then(|index| stored.handles[index]) else {
            let has = |kind| database.resource(kind, 0).is_some();
            return Err(SetupError::no_application(name, database.has_resources(), has));
        };
        let id = stored.id;

        self.return_to_launcher()?;
        let application = self.uncounted(|handheld| -> Result<_, SetupError> {
            handheld.switch_to(name, id, code, parameters)?;
            Ok(Application::adopt(handheld)?)
        })?;
        (self.application, self.heap) = (Some(application), HeapUse::default());
        (self.handheld.attendant, self.action_limit) = (Attendant::default(), None);
        self.watch_stack();
        self.restart_phase();
        Ok(())
    }

    fn restart_phase(&mut self) {
        let running = self.application.as_ref().is_some_and(|running| running.outcome.is_none());
        if !running || self.call_stack.needs_steps() {
            return self.handheld.machine.restart_phase();
        }
        let (settings, pc) = (self.settings, self.handheld.pc());
        if let Err(error) = self.uncounted(|handheld| handheld.restart_phase(&settings))
            && let Some(application) = &mut self.application
        {
            application.outcome =
                Some(Err(Fault { pc, kind: FaultKind::Fatal(error.to_string()) }));
        }
    }

    fn resume(&mut self, deadline: Clocks, mut mode: RunMode) -> Result<Event, Fault> {
        self.shows_departure = false;
        match self.application.as_ref().map(|running| &running.outcome) {
            Some(None) => {}
            Some(Some(outcome)) => return outcome.clone().map(Event::Exited),
            None => return Err(Fault { pc: Address(0), kind: FaultKind::NotLaunched }),
        }
        let result = self.run(deadline, &mut mode);
        if let Some(application) = &mut self.application {
            application.outcome = match &result {
                Ok(Event::Exited(d0)) => Some(Ok(*d0)),
                Ok(_) | Err(Fault { kind: FaultKind::DebuggerBreak(_), .. }) => None,
                Err(fault) => Some(Err(fault.clone())),
            };
        }
        result
    }

    fn start(&mut self, action: Action, limit: Duration) -> Result<bool, SetupError> {
        self.handheld.attendant.start(action, &self.handheld.machine);
        let is_done = self.handheld.attendant.is_done();
        let end = self.snapshot().breakdown.total() + clocks(limit, &self.handheld.machine);
        self.action_limit = (!is_done).then_some(end);
        Ok(is_done)
    }

    fn show_unfinished(&mut self, observer: &mut dyn Observer) {
        self.report_unfinished(observer);
    }

    fn now(&self) -> Clocks {
        self.breakdown().total()
    }

    fn breakdown(&self) -> Breakdown {
        self.shown().breakdown
    }

    fn instructions(&self) -> u64 {
        self.shown().instructions
    }

    fn resources(&self) -> Vec<LoadedResource> {
        let entries = self.installed.iter().flat_map(|(database, stored)| {
            database.resources().iter().zip(&stored.handles).map(move |entry| (database, entry))
        });
        let loaded = entries.filter_map(|(database, (resource, handle))| {
            Some(LoadedResource {
                database: database.name.clone(),
                kind: resource.kind,
                id: resource.id,
                address: self.handheld.address_of((*handle)?),
                size: resource.data.len() as u32,
            })
        });
        loaded.collect()
    }

    fn reset_heap_peak(&mut self) {
        self.heap.reset_peak();
    }

    fn reset_stack_peak(&mut self) {
        if let (Some(application), Account::Program) = (&mut self.application, self.account) {
            application.stack_mark = self.handheld.machine.cpu().registers.sp();
            (application.lowest_sp, application.earlier_stack_bytes) = (application.stack_mark, 0);
        }
        self.watch_stack();
    }

    fn peaks(&self) -> Peaks {
        let used = self.application.as_ref().map(|running| running.stack_bytes(self.lowest_sp()));
        Peaks { stack_bytes: used.unwrap_or(0), heap_bytes: self.heap.peak() }
    }

    fn estimated_costs(&self) -> Vec<&'static str> {
        Vec::new()
    }

    fn output(&self) -> String {
        self.handheld.output()
    }
}
