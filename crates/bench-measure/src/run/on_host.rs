//! Runs a job on the guest's own source, compiled for the host, for its output to be compared.

use std::io::{self, BufWriter, Read, Write};
use std::process::{Child, ChildStdout, Command, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, SyncSender};
use std::thread;
use std::time::Duration;

use bench_guest::build::HostProgram;
use bench_guest::catalogue::Kind;

use crate::error::{CallStatus, HostError};
use crate::guest::option_slots;
use crate::request::Job;

/// How long the program may take to give what the emulated guest has just given.
const TIME_LIMIT: Duration = Duration::from_secs(20);
/// As in `guest/sdk/host/driver.c`.
const EXIT_STATUS: i32 = 110;

/// A running program. It is ended with this value.
pub(super) struct HostRun {
    child: Child,
    chunks: Receiver<Vec<u8>>,
    /// What has been received and not yet taken.
    pending: io::Cursor<Vec<u8>>,
}

impl HostRun {
    pub(super) fn start(program: &HostProgram, job: &Job, piece_bytes: u32) -> io::Result<Self> {
        let mut command = Command::new(program.path());
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null());
        let mut child = command.spawn()?;
        let (stdin, stdout) = child.stdin.take().zip(child.stdout.take()).expect("both are piped");
        let (sender, chunks) = mpsc::sync_channel(4);
        let job = job.clone();
        // Pipes have no time limits. A failure here shows as an early end of the output.
        thread::Builder::new().spawn(move || {
            write_job(BufWriter::new(stdin), &job, piece_bytes)?;
            forward(stdout, &sender)
        })?;
        Ok(Self { child, chunks, pending: io::Cursor::default() })
    }

    /// The next `count` bytes of its ciphertexts and results.
    pub(super) fn take(&mut self, count: usize) -> Result<Vec<u8>, HostError> {
        let mut bytes = Vec::with_capacity(count);
        loop {
            (&mut self.pending).take((count - bytes.len()) as u64).read_to_end(&mut bytes)?;
            if bytes.len() == count {
                return Ok(bytes);
            }
            self.pending = io::Cursor::new(match self.chunks.recv_timeout(TIME_LIMIT) {
                Ok(chunk) => chunk,
                Err(RecvTimeoutError::Timeout) => return Err(HostError::TimedOut(TIME_LIMIT)),
                Err(RecvTimeoutError::Disconnected) => return Err(self.cause_of_end()?),
            });
        }
    }

    fn cause_of_end(&mut self) -> io::Result<HostError> {
        // Its pipe closes as it exits, and by then its status is settled.
        self.child.kill()?;
        let status = self.child.wait()?;
        Ok(match status.code().map(|code| code - EXIT_STATUS) {
            Some(1) => HostError::CallFailed(CallStatus::BadParameter),
            Some(2) => HostError::CallFailed(CallStatus::OutOfMemory),
            Some(3) => HostError::CallFailed(CallStatus::Failed),
            _ => HostError::Ended(status),
        })
    }
}

impl Drop for HostRun {
    fn drop(&mut self) {
        drop(self.child.kill().and_then(|()| self.child.wait()));
    }
}

fn write_job(mut to: impl Write, job: &Job, piece_bytes: u32) -> io::Result<()> {
    let (algorithm, kind) = (&job.guest.algorithm, job.guest.algorithm.kind);
    let kinds = [kind == Kind::Operation, kind.is_cipher(), kind == Kind::Aead].map(u32::from);
    let amounts = [job.samples, job.calls, piece_bytes, job.result_bytes];
    let numbers = (kinds.into_iter().chain(amounts))
        .chain([algorithm.figures.len() as u32, job.options().decrypt().into()])
        .chain(option_slots(algorithm, job.options()))
        .chain([job.inputs.len() as u32]);
    to.write_all(&numbers.flat_map(u32::to_be_bytes).collect::<Vec<_>>())?;
    for bytes in job.inputs.iter().flat_map(|inputs| [&inputs.key, &inputs.iv, &inputs.extra]) {
        to.write_all(&(bytes.len() as u32).to_be_bytes())?;
        to.write_all(bytes)?;
    }
    to.write_all(&job.message_bytes().to_be_bytes())?;
    let message =
        job.message.open(job.seed).map_err(|error| io::Error::other(error.to_string()))?;
    io::copy(&mut message.take(job.message.length()), &mut to)?;
    to.flush()
}

fn forward(mut stdout: ChildStdout, sender: &SyncSender<Vec<u8>>) -> io::Result<()> {
    let mut buffer = vec![0; 64 * 1024];
    loop {
        let count = stdout.read(&mut buffer)?;
        if count == 0 || sender.send(buffer[..count].to_vec()).is_err() {
            return Ok(());
        }
    }
}
