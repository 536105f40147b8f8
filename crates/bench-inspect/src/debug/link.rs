//! The connection to GDB, and whose turn it is.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::io;
use std::net::TcpStream;
use std::rc::Rc;

use gdbstub::common::Signal;
use gdbstub::conn::Connection;
use gdbstub::stub::state_machine::GdbStubStateMachine as State;
use gdbstub::stub::{DisconnectReason, GdbStub, SingleThreadStopReason as Stop};

use super::target::Debuggee;
use super::wire::Wire;
use crate::error::{ConnectionError, Result};

const NO_ACKNOWLEDGEMENTS: &[u8] = b"$QStartNoAckMode#";
/// The starts of the packets that change how later ones are answered.
const NEGOTIATIONS: [&[u8]; 2] = [b"$qSupported", NO_ACKNOWLEDGEMENTS];

pub(super) struct GdbLink {
    stub: Stub,
    wire: Wire,
    /// The last packet of each of [`NEGOTIATIONS`].
    agreed: BTreeMap<&'static [u8], Vec<u8>>,
}

/// What GDB wants of the guest.
pub(super) enum Reply {
    Run(Box<GdbLink>),
    Detach,
    Kill,
}

impl GdbLink {
    pub(super) fn open(
        stream: TcpStream,
        debuggee: &mut Debuggee,
    ) -> Result<Self, ConnectionError> {
        Ok(Self { stub: Stub::new(debuggee)?, wire: Wire::new(stream)?, agreed: BTreeMap::new() })
    }

    /// Reports any `stop`, and answers GDB for as long as the guest stands still.
    pub(super) fn serve(
        mut self,
        debuggee: &mut Debuggee,
        mut stop: Option<Stop<u32>>,
    ) -> Result<Reply, ConnectionError> {
        loop {
            let next = match self.stub.state {
                State::Running(gdb) if let Some(stop) = stop.take() => {
                    gdb.report_stop(debuggee, stop)
                }
                State::CtrlCInterrupt(gdb) => {
                    gdb.interrupt_handled(debuggee, Some(Stop::Signal(Signal::SIGINT)))
                }
                State::Disconnected(gdb) if gdb.get_reason() == DisconnectReason::Kill => {
                    // GDB waits for this, though `gdbstub` sends it in extended mode only.
                    let _ = self.wire.send(b"$OK#9a");
                    return Ok(Reply::Kill);
                }
                State::Disconnected(_) => return Ok(Reply::Detach),
                State::Idle(_) | State::Running(_) => {
                    match self.wire.receive(matches!(self.stub.state, State::Idle(_)))? {
                        Some(packet) => self = self.answer(debuggee, packet)?,
                        None => return Ok(Reply::Run(self.into())),
                    }
                    continue;
                }
            };
            self.stub.state = next.map_err(ConnectionError::Protocol)?;
            self.wire.send(&self.stub.said())?;
        }
    }

    /// Tells GDB of the end, if it still listens.
    pub(super) fn close(mut self, debuggee: &mut Debuggee, stop: Stop<u32>) {
        if let State::Running(gdb) = self.stub.state {
            let _ = gdb.report_stop(debuggee, stop);
            let _ = self.wire.send(&self.stub.output.0.take());
        }
    }

    fn answer(mut self, debuggee: &mut Debuggee, packet: Vec<u8>) -> Result<Self, ConnectionError> {
        if let Ok(stub) = self.stub.take_in(debuggee, &packet) {
            self.stub = stub;
            let sent = self.wire.send(&self.stub.said());
            if !matches!(self.stub.state, State::Disconnected(_)) {
                sent?;
            }
            self.wire.acknowledges &= !packet.starts_with(NO_ACKNOWLEDGEMENTS);
            let kind = NEGOTIATIONS.into_iter().find(|start| packet.starts_with(start));
            self.agreed.extend(kind.map(|kind| (kind, packet)));
            return Ok(self);
        }
        // `gdbstub` does not outlive a packet that it cannot parse, so another takes its place.
        self.stub = Stub::new(debuggee)?;
        for packet in self.agreed.values() {
            self.stub = self.stub.take_in(debuggee, packet)?;
        }
        self.stub.said();
        self.wire.refuse()?;
        Ok(self)
    }
}

/// `gdbstub`, with its output held back until it is complete.
struct Stub {
    state: State<'static, Debuggee, Outbox>,
    output: Outbox,
}

impl Stub {
    fn new(debuggee: &mut Debuggee) -> Result<Self, ConnectionError> {
        let output = Outbox::default();
        let state = GdbStub::new(output.clone()).run_state_machine(debuggee);
        Ok(Self { state: state.map_err(ConnectionError::Protocol)?, output })
    }

    fn take_in(mut self, debuggee: &mut Debuggee, packet: &[u8]) -> Result<Self, ConnectionError> {
        for &byte in packet {
            let next = match self.state {
                State::Idle(gdb) => gdb.incoming_data(debuggee, byte),
                State::Running(gdb) => gdb.incoming_data(debuggee, byte),
                other => Ok(other),
            };
            self.state = next.map_err(ConnectionError::Protocol)?;
        }
        Ok(self)
    }

    fn said(&self) -> Vec<u8> {
        self.output.0.take()
    }
}

#[derive(Clone, Default)]
struct Outbox(Rc<RefCell<Vec<u8>>>);

impl Connection for Outbox {
    type Error = io::Error;

    fn write(&mut self, byte: u8) -> io::Result<()> {
        self.0.borrow_mut().push(byte);
        Ok(())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
