//! Which predefined operations apply to which types: by the standard, in Open MPI and MPICH, and here.

use super::Predefined;
use crate::datatype::{Basic, Datatype, Family};
use crate::{Class, Error};
use serde::{Deserialize, Serialize};

impl Predefined {
    /// The standard's table of which operation each group of types allows.
    const fn is_defined_on(self, family: Family) -> bool {
        use Family::*;
        match self {
            Self::Sum | Self::Prod => matches!(family, CInteger | OtherInteger | Floating | Complex),
            Self::Min | Self::Max => matches!(family, CInteger | OtherInteger | Floating),
            Self::Land | Self::Lor | Self::Lxor => matches!(family, CInteger | Logical),
            Self::Band | Self::Bor | Self::Bxor => matches!(family, CInteger | OtherInteger | Byte),
            Self::Minloc | Self::Maxloc => matches!(family, Pair(..)),
            Self::Replace | Self::NoOp => false,
        }
    }

    /// What the standard defines, and what Open MPI 5 and MPICH 4 both accept besides: they treat these types as
    /// C integers.
    pub(super) const fn accepts(self, basic: Basic) -> bool {
        use Basic::*;
        self.is_defined_on(match basic {
            Char | Character | Aint | Aint32 | Count | Offset | Integer1 | Integer2 | Integer8 => {
                Family::CInteger
            }
            _ => basic.family(),
        })
    }

    /// Why another MPI may refuse this operation on a type that Tutti accepts it on, and what to write instead.
    pub fn unportability(self, datatype: &Datatype) -> Option<Unportable> {
        let (name, basic) = (format!("MPI_{}", self.name().to_uppercase()), datatype.element());
        let (problem, cure) = match (datatype.as_basic(), basic) {
            (_, Some(basic)) if !self.accepts(basic) => return None,
            (Some(basic), _) if self.is_defined_on(basic.family()) => return None,
            (Some(basic), _) => (
                format!("the standard does not define {name} on {}", basic.name()),
                match basic.family() {
                    Family::Opaque => "use MPI_SIGNED_CHAR or MPI_UNSIGNED_CHAR".to_owned(),
                    _ => "use a C integer type, such as MPI_INT".to_owned(),
                },
            ),
            (None, _) => (
                format!("Open MPI and MPICH refuse {name} on a derived datatype"),
                format!(
                    "give a count of {}, or make an operation with MPI_Op_create",
                    basic.map_or("a predefined type", Basic::name)
                ),
            ),
        };
        Some(Unportable { problem, cure })
    }

    #[cold]
    pub(super) fn refusal(self, datatype: &Datatype) -> Error {
        let name = self.name();
        let message = match datatype.element() {
            _ if matches!(self, Self::Replace | Self::NoOp) => {
                format!("{name} belongs to one-sided communication and cannot be used in a reduction")
            }
            None => format!(
                "{name} needs elements of one predefined type, but this type holds {}; use a custom operation",
                datatype.signature_text(1)
            ),
            Some(basic) => {
                let allowed: Vec<_> =
                    Self::ALL.iter().filter(|(op, _)| op.accepts(basic)).map(|(_, name)| *name).collect();
                let allowed =
                    if allowed.is_empty() { "only custom operations".into() } else { allowed.join(", ") };
                let cure = match (self, basic.family()) {
                    (Self::Minloc | Self::Maxloc, _) => {
                        "; it needs pairs of a value and an index, such as MPI_DOUBLE_INT or pair(f64)"
                    }
                    (_, Family::Opaque | Family::Byte) => {
                        "; for small numbers use MPI_SIGNED_CHAR or MPI_UNSIGNED_CHAR"
                    }
                    _ => "",
                };
                format!("{name} is not defined on {}, which allows {allowed}{cure}", basic.name())
            }
        };
        Error::new(Class::Op, message)
    }
}

/// The words of a warning about a reduction that works here, and need not elsewhere.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Unportable {
    pub problem: String,
    pub cure: String,
}
