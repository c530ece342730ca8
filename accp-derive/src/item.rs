//! [`read`] turns a struct or an enum into the generator's model.

use accp_schemas::codegen::typed::model::{
    Body, Field, Fields, Generics, Heading, Spanned, Tagging, Type, Variant, With,
};
use accp_schemas::definition::FieldType;
use proc_macro2::{Ident, Span, TokenStream};
use quote::{ToTokens, quote};
use syn::ext::IdentExt;
use syn::spanned::Spanned as _;
use syn::{Attribute, Data, DeriveInput, GenericParam, Member};

use crate::attributes::{Attributes, Place};
use crate::case::Case;
use crate::serde::{self, Mode};
use crate::{owning, rust_type};

/// What reading the fields needs to know of their type, and what it learns.
struct Context<'a> {
    input: &'a DeriveInput,
    own: &'a Attributes,
    serde: Mode,
    /// The types of the fields that are written by their own `Encode`.
    carried: Vec<&'a syn::Type>,
    /// Whether a field borrows from the input for `'static`.
    borrows_static: bool,
    /// Bounds that skipped fields need.
    predicates: Vec<TokenStream>,
}

pub(crate) fn read(input: &DeriveInput) -> syn::Result<Type> {
    let mut own = Attributes::read(&input.attrs, Place::Type, &FieldType::Any)?;
    let serde = Mode::of(&own)?;
    serde.add(&mut own, &input.attrs, Place::Type)?;
    let mut context = Context {
        input,
        own: &own,
        serde,
        carried: Vec::new(),
        borrows_static: false,
        predicates: Vec::new(),
    };
    let body = match &input.data {
        Data::Struct(data) => Body::Struct(context.struct_fields(&data.fields)?),
        Data::Enum(data) => Body::Enum(
            data.variants
                .iter()
                .map(|each| context.variant(each))
                .collect::<Result<_, _>>()?,
        ),
        Data::Union(data) => {
            return Err(syn::Error::new(
                data.union_token.span,
                "a union cannot be a message",
            ));
        }
    };
    Ok(Type {
        ident: input.ident.clone(),
        label: name(&input.ident, &own).text,
        doc: own.doc.clone(),
        tagging: tagging(&own, &body)?,
        core_path: own.core_path.clone().unwrap_or(quote!(::accp_core)),
        heading: heading(&input.ident, &own)?,
        is_encode_only: own.encode_only.is_some()
            || context
                .carried
                .iter()
                .copied()
                .any(rust_type::is_unreadable),
        deny_unknown_fields: own.deny_unknown_fields,
        generics: context.generics(),
        body,
    })
}

fn tagging(own: &Attributes, body: &Body) -> syn::Result<Tagging> {
    let tag_span = own
        .tag
        .as_ref()
        .or(own.content.as_ref())
        .map(|key| key.span);
    let refuse = |span: Span, message: &str| Err(syn::Error::new(span, message));
    if let (Some(span), Body::Struct(_)) = (tag_span.or(own.untagged), body) {
        return refuse(span, "only an enum can have a tag, or be untagged");
    } else if let (Some(span), Some(_)) = (tag_span, own.untagged) {
        return refuse(span, "an untagged enum has no tag");
    }
    match (own.tag.clone(), own.content.clone()) {
        (None, None) => Ok(Tagging::External),
        (Some(tag), None) => Ok(Tagging::Internal { tag }),
        (Some(tag), Some(content)) => Ok(Tagging::Adjacent { tag, content }),
        (None, Some(content)) => refuse(content.span, "`content` needs a `tag`"),
    }
}

/// The schema's name, or else the type's own in snake case.
fn name(ident: &Ident, own: &Attributes) -> Spanned {
    let by_default = || wire_name(ident, Some(Case::Snake), Case::of_variant);
    own.name.clone().unwrap_or_else(by_default)
}

/// What writes and reads a field, if its type's own impls do not.
fn with(found: &mut Attributes, rust_type: &syn::Type) -> syn::Result<Option<With>> {
    Ok(match (found.with.take(), found.serde) {
        (Some(_), Some(span)) => {
            return Err(syn::Error::new(span, "give `with` or `serde`, not both"));
        }
        (Some(module), None) => Some(With::Module(module)),
        (None, Some(_)) => Some(With::Serde {
            serialize: found.serialize_with.take(),
            deserialize: found.deserialize_with.take(),
        }),
        (None, None) => rust_type::route_to_integer_keys(rust_type).map(With::Route),
    })
}

fn heading(ident: &Ident, own: &Attributes) -> syn::Result<Option<Heading>> {
    let Some(code) = own.code.clone() else {
        let name = own.name.as_ref().or(own.profile.as_ref());
        let version = own.version.as_ref().map(syn::LitInt::span);
        return match name.map(|name| name.span).or(version) {
            Some(span) => Err(syn::Error::new(
                span,
                "this describes a schema, which needs a `code`",
            )),
            None => Ok(None),
        };
    };
    Ok(Some(Heading {
        code,
        name: name(ident, own),
        version: own
            .version
            .as_ref()
            .map(syn::LitInt::base10_parse)
            .transpose()?,
        profile: own.profile.clone(),
        doc: own.doc.clone(),
    }))
}

fn wire_name(ident: &Ident, case: Option<Case>, respell: fn(Case, &str) -> String) -> Spanned {
    let name = ident.unraw().to_string();
    Spanned {
        text: case.map(|case| respell(case, &name)).unwrap_or(name),
        span: ident.span(),
    }
}

impl<'a> Context<'a> {
    fn attributes(
        &self,
        attributes: &[Attribute],
        place: Place,
        field_type: &FieldType,
    ) -> syn::Result<Attributes> {
        let mut found = Attributes::read(attributes, place, field_type)?;
        self.serde.add(&mut found, attributes, place)?;
        Ok(found)
    }

    fn struct_fields(&mut self, fields: &'a syn::Fields) -> syn::Result<Fields> {
        let fields = self.fields(fields, self.own.rename_all)?;
        let can_be_transparent = match &fields {
            Fields::Named(_) => false,
            Fields::Tuple(list) => list.len() == 1 || self.serde != Mode::Strict,
            Fields::Unit => true,
        };
        if self.own.is_transparent && !can_be_transparent {
            let message = "only a tuple struct of one field can be transparent";
            return Err(syn::Error::new(self.input.ident.span(), message));
        }
        Ok(fields)
    }

    fn variant(&mut self, variant: &'a syn::Variant) -> syn::Result<Variant> {
        let found = self.attributes(&variant.attrs, Place::Variant, &FieldType::Any)?;
        Ok(Variant {
            ident: variant.ident.clone(),
            name: found.rename.unwrap_or_else(|| {
                wire_name(&variant.ident, self.own.rename_all, Case::of_variant)
            }),
            aliases: found.aliases,
            other: found.other,
            catch_all: found.catch_all,
            is_untagged: found.untagged.or(self.own.untagged).is_some(),
            fields: self.fields(
                &variant.fields,
                found.rename_all.or(self.own.rename_all_fields),
            )?,
        })
    }

    fn fields(&mut self, fields: &'a syn::Fields, case: Option<Case>) -> syn::Result<Fields> {
        let each = fields
            .iter()
            .enumerate()
            .map(|(index, field)| self.field(index, field, case));
        let list = each.collect::<syn::Result<_>>()?;
        Ok(match fields {
            syn::Fields::Named(_) => Fields::Named(list),
            syn::Fields::Unnamed(_) => Fields::Tuple(list),
            syn::Fields::Unit => Fields::Unit,
        })
    }

    fn is_generic(&self, field_type: &syn::Type) -> bool {
        let generics = &self.input.generics;
        let own_type = Ident::new("Self", Span::call_site());
        let names = generics
            .type_params()
            .map(|each| &each.ident)
            .chain(generics.const_params().map(|each| &each.ident));
        names
            .chain([&own_type])
            .any(|name| rust_type::mentions(field_type, name))
    }

    /// Adds the bounds that a field needs if it goes to serde by its type's own impls.
    fn require_serde(&mut self, field_type: &syn::Type, with: Option<&With>) {
        let Some(With::Serde {
            serialize,
            deserialize,
        }) = with
        else {
            return;
        };
        if serialize.is_none() {
            self.predicates
                .push(quote!(#field_type: __core::serde::field::Serialize));
        }
        if deserialize.is_none() && self.own.encode_only.is_none() {
            self.predicates
                .push(quote!(#field_type: __core::serde::field::DeserializeOwned));
        }
    }

    fn field(
        &mut self,
        index: usize,
        field: &'a syn::Field,
        case: Option<Case>,
    ) -> syn::Result<Field> {
        let place = if field.ident.is_some() {
            Place::NamedField
        } else {
            Place::TupleField
        };
        let ty = &field.ty;
        let spelled_type = rust_type::field_type(&field.ty);
        let mut found = self.attributes(&field.attrs, place, &spelled_type)?;
        let with = with(&mut found, ty)?;
        let is_as_spelled = matches!(with, None | Some(With::Route(_)));
        let member = field
            .ident
            .clone()
            .map_or(Member::from(index), Member::Named);
        // `#[serde(default)]` on the type fills a field from the default of the whole.
        let of_whole = self.own.fallback.as_ref().map(|all| quote!(#all.#member));
        let may_be_missing = field.ident.is_some() || self.serde == Mode::Strict;
        let fallback = found.fallback.or(of_whole).filter(|_| may_be_missing);
        match (found.skip, found.abbrev.as_ref().or(found.default.as_ref())) {
            (Some(_), Some(unused)) => {
                return Err(syn::Error::new(
                    unused.span,
                    "a skipped field is not on the wire",
                ));
            }
            (Some(_), None) if fallback.is_none() && self.is_generic(ty) => {
                self.predicates.push(quote!(#ty: ::core::default::Default));
            }
            (None, _) if is_as_spelled => self.carried.push(ty),
            (None, _) if self.is_generic(ty) => self.require_serde(ty, with.as_ref()),
            _ => {}
        }
        let unnamed = || Spanned {
            text: index.to_string(),
            span: ty.span(),
        };
        let name = field
            .ident
            .as_ref()
            .map_or_else(unnamed, |ident| wire_name(ident, case, Case::of_field));
        let field_type = match (is_as_spelled, rust_type::is_option(ty)) {
            (true, _) => spelled_type,
            (_, true) => FieldType::Nullable(Box::new(FieldType::Any)),
            _ => FieldType::Any,
        };
        // `omit_none` also keeps `Some(None)` apart from `None`.
        let omits_none =
            |test: &&TokenStream| rust_type::is_option(ty) && serde::is_test_for_none(test);
        let test_for_none = found.omit_if.as_ref().filter(omits_none);
        let is_read_by_type = found.skip.is_none() && with.is_none();
        let field = Field {
            index,
            member: member.into_token_stream(),
            rust_type: ty.to_token_stream(),
            static_type: (!self.is_generic(ty))
                .then(|| rust_type::with_static_lifetimes(ty.to_token_stream())),
            owning: owning::of(ty).filter(|_| is_read_by_type),
            field_type,
            is_option: rust_type::is_option(ty),
            name: found.rename.unwrap_or(name),
            aliases: found.aliases,
            abbrev: found.abbrev,
            default: found.default,
            fallback,
            omit_none: found.omit_none.or(test_for_none.map(|test| test.span())),
            omit_if: found.omit_if,
            is_skipped: found.skip.is_some(),
            flatten: found.flatten,
            with,
            doc: found.doc,
        };
        let static_lifetime = Ident::new("static", Span::call_site());
        self.borrows_static |=
            is_read_by_type && rust_type::mentions(field.read_type(), &static_lifetime);
        Ok(field)
    }

    fn generics(self) -> Generics {
        let generics = &self.input.generics;
        let without_default = |mut parameter: GenericParam| -> TokenStream {
            match &mut parameter {
                GenericParam::Type(parameter) => parameter.default = None,
                GenericParam::Const(parameter) => parameter.default = None,
                GenericParam::Lifetime(_) => {}
            }
            parameter.into_token_stream()
        };
        let given = generics
            .where_clause
            .iter()
            .flat_map(|clause| &clause.predicates)
            .map(ToTokens::to_token_stream);
        let is_carried = |name: &Ident| -> bool {
            self.carried
                .iter()
                .any(|each| rust_type::mentions(each, name))
        };
        let declared = generics
            .lifetimes()
            .map(|parameter| parameter.lifetime.to_token_stream());

        Generics {
            parameters: generics
                .params
                .iter()
                .cloned()
                .map(without_default)
                .collect(),
            arguments: generics.split_for_impl().1.into_token_stream(),
            lifetimes: declared
                .chain(self.borrows_static.then(|| quote!('static)))
                .collect(),
            carried: generics
                .type_params()
                .map(|parameter| parameter.ident.clone())
                .filter(is_carried)
                .collect(),
            predicates: given.chain(self.predicates).collect(),
        }
    }
}
