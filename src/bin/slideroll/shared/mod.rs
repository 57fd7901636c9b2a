//! What the commands share. Nothing here uses a command.

pub mod building;
pub mod console;
pub mod exit;
pub mod files;
pub mod input;
pub mod json;
pub mod notation;
pub mod output;
pub mod parallel;
pub mod player;
pub mod random;
pub mod signals;
pub mod svg;
