//! The receiver's half: the gate, the handler check, `spile listen` and `spile verify`.

mod check;
mod listen;
mod once;
mod proxy;
mod refusals;
mod review;
mod signer;
mod verify;
