//! Carries the secret bits through one instruction or OS call.

mod arithmetic;
mod dispatch;
mod movement;
mod operands;
mod os_call;

pub(crate) use operands::Step;
