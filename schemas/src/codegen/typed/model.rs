//! A Rust type as the generator needs to know it.

use std::string::String;
use std::vec::Vec;

use proc_macro2::{Ident, Span, TokenStream};
use quote::{format_ident, quote};

use crate::definition::FieldType;

/// Text, and the token that gave it.
#[derive(Clone, Debug)]
pub struct Spanned {
    /// The text.
    pub text: String,
    /// The token.
    pub span: Span,
}

/// A struct or an enum.
#[derive(Debug)]
pub struct Type {
    /// Its name in Rust.
    pub ident: Ident,
    /// The path of `accp_core`.
    pub core_path: TokenStream,
    /// Its parameters.
    pub generics: Generics,
    /// Its schema's name, or its own in snake case.
    pub label: String,
    /// What it is for.
    pub doc: Option<String>,
    /// How an enum names its variant.
    pub tagging: Tagging,
    /// Its schema, if it has a code.
    pub heading: Option<Heading>,
    /// Whether it is never read.
    pub is_encode_only: bool,
    /// The attribute that makes a key which it does not know an error.
    pub deny_unknown_fields: Option<Span>,
    /// What it holds.
    pub body: Body,
}

/// The parameters of a [`Type`].
#[derive(Debug)]
pub struct Generics {
    /// Each parameter with its bounds.
    pub parameters: Vec<TokenStream>,
    /// What follows the type's name, angle brackets included.
    pub arguments: TokenStream,
    /// The predicates of the `where` clause.
    pub predicates: Vec<TokenStream>,
    /// The lifetimes that the input must outlive.
    pub lifetimes: Vec<TokenStream>,
    /// The type parameters that are written and read.
    pub carried: Vec<Ident>,
}

/// All of a schema but its fields. What is left out takes the value that it has in a definition file.
#[derive(Debug)]
pub struct Heading {
    /// The code that frames carry.
    pub code: Spanned,
    /// The schema's name.
    pub name: Spanned,
    /// The author's version.
    pub version: Option<u32>,
    /// The kind of traffic.
    pub profile: Option<Spanned>,
    /// What the schema is for.
    pub doc: Option<String>,
}

/// What a [`Type`] holds.
#[derive(Debug)]
pub enum Body {
    /// A struct's fields.
    Struct(Fields),
    /// An enum's variants.
    Enum(Vec<Variant>),
}

/// How an enum names its variant, as in serde.
#[derive(Debug)]
pub enum Tagging {
    /// `Name`, or `{Name:data}`.
    External,
    /// `{tag:Name,field:1}`
    Internal {
        /// The key of the name.
        tag: Spanned,
    },
    /// `{content:data,tag:Name}`
    Adjacent {
        /// The key of the name.
        tag: Spanned,
        /// The key of the data.
        content: Spanned,
    },
}

/// One variant of an enum.
#[derive(Debug)]
pub struct Variant {
    /// Its name in Rust.
    pub ident: Ident,
    /// Its name on the wire.
    pub name: Spanned,
    /// Other names that are read as it.
    pub aliases: Vec<Spanned>,
    /// The attribute that has every unknown name read as it.
    pub other: Option<Span>,
    /// The attribute that has every unknown variant read as it, also one with data.
    pub catch_all: Option<Span>,
    /// Whether it is written as its data alone, and known by its shape.
    pub is_untagged: bool,
    /// Its data.
    pub fields: Fields,
}

/// The fields of a struct or a variant.
#[derive(Debug)]
pub enum Fields {
    /// None: null, or the variant's name.
    Unit,
    /// An array, or the one field itself.
    Tuple(Vec<Field>),
    /// A map.
    Named(Vec<Field>),
}

/// One field.
#[derive(Debug)]
pub struct Field {
    /// Its place among its siblings.
    pub index: usize,
    /// Its name or number in Rust.
    pub member: TokenStream,
    /// Its Rust type.
    pub rust_type: TokenStream,
    /// The same with every lifetime `'static`, unless it depends on another kind of parameter.
    pub static_type: Option<TokenStream>,
    /// How it is read, if it must own text that its type would borrow.
    pub owning: Option<Owning>,
    /// Its type in a definition file.
    pub field_type: FieldType,
    /// Whether its type is spelled as an `Option`.
    pub is_option: bool,
    /// Its full key.
    pub name: Spanned,
    /// Other keys that are read as it.
    pub aliases: Vec<Spanned>,
    /// The short form of its key.
    pub abbrev: Option<Spanned>,
    /// Its default, as canonical text.
    pub default: Option<Spanned>,
    /// An expression for when it is missing and has no default. It is no part of the schema.
    pub fallback: Option<TokenStream>,
    /// The attribute that leaves it out when it is `None`.
    pub omit_none: Option<Span>,
    /// The path of a function that says when it is left out.
    pub omit_if: Option<TokenStream>,
    /// Whether it is neither written nor read.
    pub is_skipped: bool,
    /// The attribute that puts its entries among those of its siblings.
    pub flatten: Option<Span>,
    /// What writes and reads it, if its type's own impls do not.
    pub with: Option<With>,
    /// What it means.
    pub doc: Option<String>,
}

/// What writes and reads a field in the place of its type's own impls.
#[derive(Debug)]
pub enum With {
    /// A module's `write_to` and `read_from`.
    Module(TokenStream),
    /// A route to the integer keys in it, which is a type in `support`.
    Route(TokenStream),
    /// serde, by the type's impls or by these functions.
    Serde {
        /// As `serialize_with`.
        serialize: Option<TokenStream>,
        /// As `deserialize_with`.
        deserialize: Option<TokenStream>,
    },
}

/// How a field that holds `Cow<'static, str>` is read from input that does not live that long.
#[derive(Debug)]
pub struct Owning {
    /// The field's type, with those `Cow`s borrowing from the input.
    pub borrowed_type: TokenStream,
    /// An expression that turns `__value`, of that type, into the field's own.
    pub conversion: TokenStream,
}

impl Type {
    /// Whether it can be a frame's payload: a struct with named fields, or an enum that is not written
    /// as a name.
    pub(super) fn can_be_payload(&self) -> bool {
        match (&self.body, &self.tagging) {
            (Body::Struct(fields), _) => matches!(fields, Fields::Named(_)),
            (Body::Enum(variants), Tagging::External) => {
                variants.iter().any(|each| each.is_untagged)
            }
            (Body::Enum(_), _) => true,
        }
    }

    /// The fields of a struct, and none of an enum.
    pub(super) fn own_fields(&self) -> &[Field] {
        match &self.body {
            Body::Struct(fields) => fields.all(),
            Body::Enum(_) => &[],
        }
    }

    /// Whether, as a payload, it has keys that are known only at run time.
    pub(super) fn is_composite(&self) -> bool {
        matches!(self.body, Body::Enum(_)) || flattened(self.own_fields()).next().is_some()
    }

    pub(super) fn field_lists(&self) -> Vec<&Fields> {
        match &self.body {
            Body::Struct(fields) => std::vec![fields],
            Body::Enum(variants) => variants.iter().map(|variant| &variant.fields).collect(),
        }
    }

    /// The head of an impl of `name`, in which each carried parameter has the bound `bound`.
    pub(super) fn impl_head(
        &self,
        name: &TokenStream,
        bound: &TokenStream,
        extra: Option<TokenStream>,
    ) -> TokenStream {
        let Generics {
            parameters,
            arguments,
            predicates,
            carried,
            ..
        } = &self.generics;
        let ident = &self.ident;
        quote! {
            #[automatically_derived]
            impl<#extra #(#parameters),*> #name for #ident #arguments
            where
                #(#predicates,)*
                #(#carried: #bound,)*
        }
    }
}

impl Fields {
    pub(super) fn all(&self) -> &[Field] {
        match self {
            Self::Unit => &[],
            Self::Tuple(fields) | Self::Named(fields) => fields,
        }
    }
}

/// How many items of a tuple must be there. serde sees to it that the rest have fallbacks.
pub(super) fn required_items(fields: &[Field]) -> usize {
    let is_required = |field: &&Field| field.fallback.is_none();
    fields.iter().take_while(is_required).count()
}

/// The fields that are on the wire.
pub(super) fn carried(fields: &[Field]) -> impl Iterator<Item = &Field> + Clone {
    fields.iter().filter(|field| !field.is_skipped)
}

/// Those that have a key of their own.
pub(super) fn keyed(fields: &[Field]) -> impl Iterator<Item = &Field> + Clone {
    carried(fields).filter(|field| field.flatten.is_none())
}

/// Those whose entries stand among the keys. Maps come last, since they take what the others leave.
pub(super) fn flattened(fields: &[Field]) -> impl Iterator<Item = &Field> + Clone {
    let parts = carried(fields).filter(|field| field.flatten.is_some());
    let is_map = |field: &&Field| match &field.field_type {
        FieldType::Nullable(inner) => matches!(**inner, FieldType::Map(_)),
        other => matches!(other, FieldType::Map(_)) || field.with.is_some(),
    };
    let others = parts.clone().filter(move |field| !is_map(field));
    others.chain(parts.filter(is_map))
}

/// A pattern that binds each field that is on the wire.
pub(super) fn pattern(path: &TokenStream, fields: &[Field]) -> TokenStream {
    let members = carried(fields).map(|field| &field.member);
    let bindings = carried(fields).map(Field::binding);
    quote!(#path { #(#members: #bindings,)* .. })
}

impl Field {
    pub(super) fn binding(&self) -> Ident {
        format_ident!("__field{}", self.index)
    }

    /// The type that it is read as.
    pub fn read_type(&self) -> &TokenStream {
        match &self.owning {
            Some(owning) => &owning.borrowed_type,
            None => &self.rust_type,
        }
    }

    /// What has the constants `MAX_LEN` and `OUTLINE` for it, if anything does.
    pub(super) fn constants(&self) -> Option<TokenStream> {
        let rust_type = &self.rust_type;
        match &self.with {
            Some(With::Route(route)) => Some(quote!(<#route as __support::WriteBy<#rust_type>>)),
            _ => self.as_encode(),
        }
    }

    /// Its type as an `Encode`, unless something else writes it.
    pub(super) fn as_encode(&self) -> Option<TokenStream> {
        let rust_type = &self.rust_type;
        self.with
            .is_none()
            .then(|| quote!(<#rust_type as __typed::Encode>))
    }
}
