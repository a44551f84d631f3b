//! File types that have an `extends` field, and how each kind of field is inherited.

use std::collections::BTreeSet;

use super::field::{Pairs, SpannedField};
use super::source::Span;

/// A definition that takes the fields it omits from a parent. [`inheritable!`] implements it.
pub(super) trait Inherit: Clone {
    /// The id of the parent.
    fn extends(&self) -> &SpannedField<String>;

    /// Copies each field that `self` omits from `parent`. Map fields merge key by key.
    fn inherit_from(&mut self, parent: &Self);

    /// Lists the path and span of each value. A map field has one item for each key.
    fn list_value_spans(&self) -> Vec<(String, Span)>;
}

/// Declares a deserializable struct with the given fields and `extends`, and implements
/// [`Inherit`] for it.
macro_rules! inheritable {
    (
        $(#[$attribute:meta])*
        pub struct $name:ident { $(pub $field:ident: $field_type:ty,)* }
    ) => {
        $(#[$attribute])*
        #[derive(Clone, Default, serde::Deserialize)]
        #[serde(default)]
        pub struct $name {
            pub extends: $crate::content::field::SpannedField<String>,
            $(pub $field: $field_type,)*
        }

        impl $crate::content::inheritable::Inherit for $name {
            fn extends(&self) -> &$crate::content::field::SpannedField<String> {
                &self.extends
            }

            fn inherit_from(&mut self, parent: &Self) {
                use $crate::content::inheritable::InheritAtomically;
                $(self.$field.inherit_from(&parent.$field);)*
            }

            fn list_value_spans(&self) -> Vec<(String, $crate::content::source::Span)> {
                use $crate::content::inheritable::InheritAtomically;
                [$(self.$field.list_value_spans(stringify!($field)),)*].concat()
            }
        }
    };
}
pub(super) use inheritable;

/// The default for a field: it is inherited as one value. Map fields have inherent methods with
/// the same names, which method resolution prefers.
pub(super) trait InheritAtomically {
    fn inherit_from(&mut self, parent: &Self);
    fn list_value_spans(&self, field_name: &str) -> Vec<(String, Span)>;
}

impl<T: Clone> InheritAtomically for SpannedField<T> {
    fn inherit_from(&mut self, parent: &Self) {
        if !self.is_given() {
            self.clone_from(parent);
        }
    }

    fn list_value_spans(&self, field_name: &str) -> Vec<(String, Span)> {
        self.span.map_or_default(|span| vec![(field_name.into(), span)])
    }
}

impl<K: Clone + AsRef<str>, V: Clone> SpannedField<Pairs<K, V>> {
    /// Appends each pair of `parent` whose key `self` lacks.
    pub(super) fn inherit_from(&mut self, parent: &Self) {
        let own_keys: BTreeSet<String> =
            self.pairs().map(|(key, ..)| key.as_ref().into()).collect();
        self.span = self.span.or(parent.span);
        for (key, key_span, value) in parent.pairs() {
            if !own_keys.contains(key.as_ref()) {
                self.push(SpannedField::new(key_span, key.clone()), value.clone());
            }
        }
    }

    /// Lists the span of each value under the path `field_name.key`.
    pub(super) fn list_value_spans(&self, field_name: &str) -> Vec<(String, Span)> {
        self.pairs()
            .filter_map(|(key, _, value)| {
                Some((format!("{field_name}.{}", key.as_ref()), value.span?))
            })
            .collect()
    }
}
