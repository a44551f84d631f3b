//! Bevy's own crates switch on a registry of every reflected type, which no feature can switch off
//! and the game never reads. It keeps all their reflection code in the binary. This registry
//! takes no entries, so the linker can drop that code.

#![no_std]

#[macro_export]
macro_rules! submit {
    ($($entry:tt)*) => {};
}

#[macro_export]
macro_rules! collect {
    ($entry:ty) => {};
}

/// Callers write `inventory::iter::<T>` as a value, which only a variant can be.
#[allow(non_camel_case_types)]
pub enum Registry<T> {
    iter,
    Unused(core::marker::PhantomData<T>),
}

pub use Registry::iter;

impl<T: 'static> IntoIterator for Registry<T> {
    type Item = &'static T;
    type IntoIter = core::iter::Empty<&'static T>;

    fn into_iter(self) -> Self::IntoIter {
        core::iter::empty()
    }
}
