pub mod daemon;
pub mod files;
pub mod programs;
pub mod socket;
