//! `#[derive(Equivalence)]`, which `tutti_mpi` exports and describes.

use proc_macro::TokenStream;
use quote::quote;
use syn::{Data, DeriveInput, Error, parse_macro_input, parse_quote};

/// Lets a struct be sent and received, if all its fields can be.
#[proc_macro_derive(Equivalence)]
pub fn derive_equivalence(input: TokenStream) -> TokenStream {
    let DeriveInput { ident, mut generics, data, .. } = parse_macro_input!(input);
    let Data::Struct(data) = data else {
        let reason =
            "only a struct can derive Equivalence: a message could hold a variant that does not exist";
        return Error::new(ident.span(), reason).to_compile_error().into();
    };
    for parameter in generics.type_params_mut() {
        parameter.bounds.push(parse_quote!(::tutti_mpi::Equivalence));
    }
    let (parameters, arguments, bounds) = generics.split_for_impl();
    let (members, types) = (data.fields.members(), data.fields.iter().map(|field| &field.ty));
    // The impl is sound: any bits are a value of each field, and the datatype lists the fields where they lie.
    quote! {
        unsafe impl #parameters ::tutti_mpi::Equivalence for #ident #arguments #bounds {
            fn datatype() -> ::tutti_mpi::Datatype {
                let fields: &[(usize, fn() -> ::tutti_mpi::Datatype)] = &[#((
                    ::core::mem::offset_of!(Self, #members),
                    <#types as ::tutti_mpi::Equivalence>::datatype,
                )),*];
                unsafe { ::tutti_mpi::Datatype::of_struct::<Self>(fields) }
            }
        }
    }
    .into()
}
