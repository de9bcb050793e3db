//! The cache of checkouts and builds, which all runs of witness by one user share.
//!
//! | path | what it is |
//! | --- | --- |
//! | `slots/<name>/` | the checkout and builds of one worker of one repository |
//! | `slots/<name>/size` | the slot's size in bytes, written once it is idle |
//! | `slots/<name>.lock` | locked while the slot is in use |
//! | `lock` | locked while a `witness --lock` runs |
//! | any other folder | what a language keeps for all repositories |

mod lock;
mod slot;
mod trim;

pub use lock::hold_lock;
pub use slot::CacheSlot;
pub use trim::trim;
