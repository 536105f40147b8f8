//! The connection to GDB, and whose turn it is.

use std::net::TcpStream;

use gdbstub::common::Signal;
use gdbstub::conn::{Connection, ConnectionExt};
use gdbstub::stub::state_machine::GdbStubStateMachine as State;
use gdbstub::stub::{DisconnectReason, GdbStub, SingleThreadStopReason as Stop};

use super::target::Debuggee;
use crate::error::{ConnectionError, Result};

pub(super) struct GdbLink(Box<State<'static, Debuggee, TcpStream>>);

/// What GDB wants of the guest.
pub(super) enum Reply {
    Run(GdbLink),
    Detach,
    Kill,
}

impl GdbLink {
    pub(super) fn open(
        stream: TcpStream,
        debuggee: &mut Debuggee,
    ) -> Result<Self, ConnectionError> {
        Ok(Self(Box::new(
            GdbStub::new(stream).run_state_machine(debuggee).map_err(ConnectionError::Protocol)?,
        )))
    }

    /// Reports any `stop`, and answers GDB for as long as the guest stands still.
    pub(super) fn serve(
        self,
        debuggee: &mut Debuggee,
        mut stop: Option<Stop<u32>>,
    ) -> Result<Reply, ConnectionError> {
        let mut state = *self.0;
        loop {
            let next = match state {
                State::Idle(mut gdb) => {
                    let byte = gdb.borrow_conn().read()?;
                    gdb.incoming_data(debuggee, byte)
                }
                State::Running(mut gdb) => match stop.take() {
                    Some(stop) => gdb.report_stop(debuggee, stop),
                    None if has_input(gdb.borrow_conn())? => {
                        let byte = gdb.borrow_conn().read()?;
                        gdb.incoming_data(debuggee, byte)
                    }
                    None => return Ok(Reply::Run(Self(Box::new(gdb.into())))),
                },
                State::CtrlCInterrupt(gdb) => {
                    gdb.interrupt_handled(debuggee, Some(Stop::Signal(Signal::SIGINT)))
                }
                State::Disconnected(mut gdb) if gdb.get_reason() == DisconnectReason::Kill => {
                    // GDB waits for this, though `gdbstub` sends it in extended mode only.
                    let _ = gdb.borrow_conn().write_all(b"$OK#9a");
                    return Ok(Reply::Kill);
                }
                State::Disconnected(_) => return Ok(Reply::Detach),
            };
            state = next.map_err(ConnectionError::Protocol)?;
        }
    }

    /// Tells GDB of the end, if it still listens.
    pub(super) fn close(self, debuggee: &mut Debuggee, stop: Stop<u32>) {
        if let State::Running(gdb) = *self.0 {
            let _ = gdb.report_stop(debuggee, stop);
        }
    }
}

/// Leaves the stream blocking, so that a long reply waits for GDB rather than fails.
fn has_input(stream: &mut TcpStream) -> std::io::Result<bool> {
    let byte = ConnectionExt::peek(stream)?;
    stream.set_nonblocking(false)?;
    Ok(byte.is_some())
}
