//! The predefined types, as one table. Sizes are those of C on 64-bit Linux, whatever the engine runs on.

use super::summary::Summary;

/// How a value is stored, which is all that arithmetic needs to know.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    I8,
    I16,
    I32,
    I64,
    U8,
    U16,
    U32,
    U64,
    F32,
    F64,
    F128,
}

impl Format {
    pub const fn size(self) -> usize {
        match self {
            Self::I8 | Self::U8 => 1,
            Self::I16 | Self::U16 => 2,
            Self::I32 | Self::U32 | Self::F32 => 4,
            Self::I64 | Self::U64 | Self::F64 => 8,
            Self::F128 => 16,
        }
    }
}

/// The groups by which the standard says which operations a type allows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Family {
    CInteger,
    /// The Fortran integers, and `AINT`, `COUNT` and `OFFSET`: the standard allows them no logical operation.
    OtherInteger,
    Floating,
    Logical,
    Complex,
    Byte,
    /// A value of the first type and an index of the second, laid out as a C struct.
    Pair(Basic, Basic),
    /// Text and packed bytes, on which the standard defines no operation.
    Opaque,
    /// The bound markers of MPI-1, which hold no data.
    Marker,
}

struct Row {
    name: &'static str,
    format: Format,
    family: Family,
}

macro_rules! basics {
    ($first:ident $first_name:literal $first_format:ident $first_family:expr;
     $($variant:ident $name:literal $format:ident $family:expr;)*) => {
        /// A predefined type. Its code travels in messages, so new types go at the end.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[repr(u8)]
        pub enum Basic { $first = 1, $($variant),* }

        impl Basic {
            pub const ALL: &[Basic] = &[Self::$first, $(Self::$variant),*];
        }

        const ROWS: &[Row] = {
            use {Basic as B, Family::*};
            &[
                Row { name: $first_name, format: Format::$first_format, family: $first_family },
                $(Row { name: $name, format: Format::$format, family: $family }),*
            ]
        };
    };
}

basics! {
    Byte "MPI_BYTE" U8 Byte;
    Packed "MPI_PACKED" U8 Opaque;
    Int8 "MPI_INT8_T" I8 CInteger;
    Uint8 "MPI_UINT8_T" U8 CInteger;
    Int16 "MPI_INT16_T" I16 CInteger;
    Uint16 "MPI_UINT16_T" U16 CInteger;
    Int32 "MPI_INT32_T" I32 CInteger;
    Uint32 "MPI_UINT32_T" U32 CInteger;
    Int64 "MPI_INT64_T" I64 CInteger;
    Uint64 "MPI_UINT64_T" U64 CInteger;
    Float "MPI_FLOAT" F32 Floating;
    Double "MPI_DOUBLE" F64 Floating;
    LongDouble "MPI_LONG_DOUBLE" F128 Floating;
    Char "MPI_CHAR" I8 Opaque;
    Wchar "MPI_WCHAR" I32 Opaque;
    SignedChar "MPI_SIGNED_CHAR" I8 CInteger;
    UnsignedChar "MPI_UNSIGNED_CHAR" U8 CInteger;
    Short "MPI_SHORT" I16 CInteger;
    UnsignedShort "MPI_UNSIGNED_SHORT" U16 CInteger;
    Int "MPI_INT" I32 CInteger;
    Unsigned "MPI_UNSIGNED" U32 CInteger;
    Long "MPI_LONG" I64 CInteger;
    UnsignedLong "MPI_UNSIGNED_LONG" U64 CInteger;
    LongLong "MPI_LONG_LONG" I64 CInteger;
    UnsignedLongLong "MPI_UNSIGNED_LONG_LONG" U64 CInteger;
    Aint "MPI_AINT" I64 OtherInteger;
    Count "MPI_COUNT" I64 OtherInteger;
    Offset "MPI_OFFSET" I64 OtherInteger;
    CBool "MPI_C_BOOL" U8 Logical;
    CFloatComplex "MPI_C_FLOAT_COMPLEX" F32 Complex;
    CDoubleComplex "MPI_C_DOUBLE_COMPLEX" F64 Complex;
    CLongDoubleComplex "MPI_C_LONG_DOUBLE_COMPLEX" F128 Complex;
    CxxBool "MPI_CXX_BOOL" U8 Logical;
    CxxFloatComplex "MPI_CXX_FLOAT_COMPLEX" F32 Complex;
    CxxDoubleComplex "MPI_CXX_DOUBLE_COMPLEX" F64 Complex;
    CxxLongDoubleComplex "MPI_CXX_LONG_DOUBLE_COMPLEX" F128 Complex;
    TwoInt "MPI_2INT" I32 Pair(B::Int, B::Int);
    ShortInt "MPI_SHORT_INT" I16 Pair(B::Short, B::Int);
    LongInt "MPI_LONG_INT" I64 Pair(B::Long, B::Int);
    FloatInt "MPI_FLOAT_INT" F32 Pair(B::Float, B::Int);
    DoubleInt "MPI_DOUBLE_INT" F64 Pair(B::Double, B::Int);
    LongDoubleInt "MPI_LONG_DOUBLE_INT" F128 Pair(B::LongDouble, B::Int);
    Character "MPI_CHARACTER" U8 Opaque;
    Logical "MPI_LOGICAL" I32 Logical;
    Logical1 "MPI_LOGICAL1" I8 Logical;
    Logical2 "MPI_LOGICAL2" I16 Logical;
    Logical4 "MPI_LOGICAL4" I32 Logical;
    Logical8 "MPI_LOGICAL8" I64 Logical;
    Integer "MPI_INTEGER" I32 OtherInteger;
    Integer1 "MPI_INTEGER1" I8 OtherInteger;
    Integer2 "MPI_INTEGER2" I16 OtherInteger;
    Integer4 "MPI_INTEGER4" I32 OtherInteger;
    Integer8 "MPI_INTEGER8" I64 OtherInteger;
    Real "MPI_REAL" F32 Floating;
    Real4 "MPI_REAL4" F32 Floating;
    Real8 "MPI_REAL8" F64 Floating;
    Real16 "MPI_REAL16" F128 Floating;
    DoublePrecision "MPI_DOUBLE_PRECISION" F64 Floating;
    Complex "MPI_COMPLEX" F32 Complex;
    Complex8 "MPI_COMPLEX8" F32 Complex;
    Complex16 "MPI_COMPLEX16" F64 Complex;
    Complex32 "MPI_COMPLEX32" F128 Complex;
    DoubleComplex "MPI_DOUBLE_COMPLEX" F64 Complex;
    TwoInteger "MPI_2INTEGER" I32 Pair(B::Integer, B::Integer);
    TwoReal "MPI_2REAL" F32 Pair(B::Real, B::Real);
    TwoDoublePrecision "MPI_2DOUBLE_PRECISION" F64 Pair(B::DoublePrecision, B::DoublePrecision);
    Lb "MPI_LB" U8 Marker;
    Ub "MPI_UB" U8 Marker;
    Int8Int "pair(i8)" I8 Pair(B::Int8, B::Int32);
    Uint8Int "pair(u8)" U8 Pair(B::Uint8, B::Int32);
    Int16Int "pair(i16)" I16 Pair(B::Int16, B::Int32);
    Uint16Int "pair(u16)" U16 Pair(B::Uint16, B::Int32);
    Int32Int "pair(i32)" I32 Pair(B::Int32, B::Int32);
    Uint32Int "pair(u32)" U32 Pair(B::Uint32, B::Int32);
    Int64Int "pair(i64)" I64 Pair(B::Int64, B::Int32);
    Uint64Int "pair(u64)" U64 Pair(B::Uint64, B::Int32);
    Float32Int "pair(f32)" F32 Pair(B::Float, B::Int32);
    Float64Int "pair(f64)" F64 Pair(B::Double, B::Int32);
    Long32 "MPI_LONG" I32 CInteger;
    UnsignedLong32 "MPI_UNSIGNED_LONG" U32 CInteger;
    Aint32 "MPI_AINT" I32 OtherInteger;
    Long32Int "MPI_LONG_INT" I32 Pair(B::Long32, B::Int);
}

static SUMMARIES: [(Basic, Summary); ROWS.len()] = {
    let mut all = [(Basic::Byte, Summary::EMPTY); ROWS.len()];
    let mut index = 0;
    while index < all.len() {
        all[index] = (Basic::ALL[index], Summary::of_basic(Basic::ALL[index]));
        index += 1;
    }
    all
};

impl Basic {
    #[inline]
    pub fn from_code(code: u8) -> Option<Self> {
        Self::ALL.get(usize::from(code).wrapping_sub(1)).copied()
    }

    /// The type that a 64-bit program calls `name`, as in `"MPI_INT"`.
    pub fn from_name(name: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|basic| basic.name() == name)
    }

    /// The type that has this one's name in a 32-bit program.
    pub const fn in_32_bits(self) -> Self {
        match self {
            Self::Long => Self::Long32,
            Self::UnsignedLong => Self::UnsignedLong32,
            Self::Aint => Self::Aint32,
            Self::LongInt => Self::Long32Int,
            _ => self,
        }
    }

    #[inline]
    pub const fn code(self) -> u8 {
        self as u8
    }

    pub const fn name(self) -> &'static str {
        ROWS[self as usize - 1].name
    }

    /// The format of the value; of each half of a complex number; of a pair's first member.
    #[inline]
    pub const fn format(self) -> Format {
        ROWS[self as usize - 1].format
    }

    #[inline]
    pub const fn family(self) -> Family {
        ROWS[self as usize - 1].family
    }

    /// Bytes of data, without a pair's padding.
    #[inline]
    pub fn size(self) -> usize {
        self.summary().size
    }

    /// The pair of this type and a 32-bit index, which JavaScript calls `pair(type)`.
    pub fn pair(self) -> Option<Self> {
        Self::ALL.iter().copied().find(|pair| pair.family() == Family::Pair(self, Self::Int32))
    }

    #[inline]
    pub(super) fn summary(self) -> &'static Summary {
        &self.with_summary().1
    }

    #[inline]
    pub(super) const fn with_summary(self) -> &'static (Self, Summary) {
        &SUMMARIES[self as usize - 1]
    }
}
