//! Particular types with known answers.

use crate::memory::{Mock, contents};
use tutti::buffer::{Buffer, Parts, pack_size};
use tutti::datatype::{Basic, Combiner, Datatype, Distribution, Order};

const INT: Datatype = Datatype::basic(Basic::Int);

#[test]
fn predefined_types_have_the_sizes_of_c_on_64_bit_linux() {
    for (name, size, extent) in [
        ("MPI_LONG", 8, 8),
        ("MPI_AINT", 8, 8),
        ("MPI_COUNT", 8, 8),
        ("MPI_WCHAR", 4, 4),
        ("MPI_C_BOOL", 1, 1),
        ("MPI_LONG_DOUBLE", 16, 16),
        ("MPI_C_LONG_DOUBLE_COMPLEX", 32, 32),
        ("MPI_COMPLEX16", 16, 16),
        ("MPI_SHORT_INT", 6, 8),
        ("MPI_LONG_INT", 12, 16),
        ("MPI_DOUBLE_INT", 12, 16),
        ("MPI_LONG_DOUBLE_INT", 20, 32),
        ("MPI_2DOUBLE_PRECISION", 16, 16),
        ("pair(u8)", 5, 8),
        ("pair(i64)", 12, 16),
    ] {
        let datatype = Datatype::basic(Basic::from_name(name).unwrap());
        assert_eq!((datatype.size(), datatype.extent()), (size, extent), "{name}");
    }
    for &basic in Basic::ALL {
        let named = Basic::from_name(basic.name()).unwrap();
        assert_eq!(Basic::from_code(basic.code()), Some(basic));
        assert!(basic == named || basic == named.in_32_bits());
    }
    for (basic, size) in [(Basic::Long, 4), (Basic::UnsignedLong, 4), (Basic::Aint, 4), (Basic::LongInt, 8)] {
        assert_eq!((basic.in_32_bits().size(), basic.in_32_bits().name()), (size, basic.name()));
    }
    assert_eq!((Basic::from_code(0), Basic::from_code(250)), (None, None));
    assert_eq!((Basic::Double.pair(), Basic::Char.pair()), (Some(Basic::Float64Int), None));
}

#[test]
fn markers_are_sticky_and_extents_may_be_negative() {
    let bounds =
        |datatype: tutti::Result<Datatype>| datatype.map(|datatype| (datatype.lb(), datatype.ub())).unwrap();
    let marked = |displs: &[i64]| {
        Datatype::structure(&[1; 3], displs, &[Basic::Lb.into(), INT, Basic::Ub.into()]).unwrap()
    };
    assert_eq!(bounds(Datatype::contiguous(2, &marked(&[-3, 0, 6]))), (-3, 15));
    assert_eq!(bounds(Datatype::contiguous(3, &marked(&[6, 0, -3]))), (-12, -3));
    let resized = Datatype::resized(&INT, 0, 6).unwrap();
    assert_eq!(bounds(Datatype::structure(&[1, 1], &[0, 100], &[resized.clone(), INT])), (0, 6));
    assert_eq!(bounds(Datatype::structure(&[0, 1], &[0, 100], &[resized, INT])), (100, 104));
    assert_eq!(bounds(Datatype::hvector(2, 1, 5, &INT)), (0, 12));
}

#[test]
fn contents_return_the_arguments_in_the_order_of_the_standard() {
    let old = Datatype::contiguous(2, &INT).unwrap();
    let hows = [Distribution::from_abi(17, 19).unwrap(), Distribution::from_abi(18, 2).unwrap()];
    let cases: [(_, _, &[i64], &[i64]); 12] = [
        (Datatype::dup(&old), Combiner::Dup, &[], &[]),
        (Datatype::contiguous(3, &old), Combiner::Contiguous, &[3], &[]),
        (Datatype::vector(3, 2, -4, &old), Combiner::Vector, &[3, 2, -4], &[]),
        (Datatype::hvector(3, 2, 40, &old), Combiner::Hvector, &[3, 2], &[40]),
        (Datatype::indexed(&[0, 3], &[5, 6], &old), Combiner::Indexed, &[2, 0, 3, 5, 6], &[]),
        (Datatype::hindexed(&[0, 3], &[5, 6], &old), Combiner::Hindexed, &[2, 0, 3], &[5, 6]),
        (Datatype::indexed_block(3, &[5, 6], &old), Combiner::IndexedBlock, &[2, 3, 5, 6], &[]),
        (Datatype::hindexed_block(3, &[5, 6], &old), Combiner::HindexedBlock, &[2, 3], &[5, 6]),
        (Datatype::structure(&[3], &[5], std::slice::from_ref(&old)), Combiner::Struct, &[1, 3], &[5]),
        (Datatype::resized(&old, -1, 9), Combiner::Resized, &[], &[-1, 9]),
        (
            Datatype::subarray(&[7, 8], &[3, 4], &[0, 1], Order::C, &old),
            Combiner::Subarray,
            &[2, 7, 8, 3, 4, 0, 1, 12],
            &[],
        ),
        (
            Datatype::darray(6, 4, &[7, 8], &hows, &[2, 3], Order::Fortran, &old),
            Combiner::Darray,
            &[6, 4, 2, 7, 8, 17, 18, 19, 2, 2, 3, 15],
            &[],
        ),
    ];
    for (datatype, combiner, integers, addresses) in cases {
        let datatype = datatype.unwrap();
        let (envelope, contents) = (datatype.envelope(), datatype.contents().unwrap());
        assert_eq!(
            (envelope.combiner, envelope.integers, envelope.addresses, envelope.datatypes),
            (combiner, integers.len(), addresses.len(), 1)
        );
        assert_eq!((&contents.integers[..], &contents.addresses[..]), (integers, addresses));
        assert!(contents.datatypes[0].is_same(&old) && !datatype.is_same(&old));
    }
    assert_eq!(INT.envelope().combiner, Combiner::Named);
}

#[test]
fn a_type_describes_itself() {
    let fields = [Basic::Char, Basic::Double, Basic::Int].map(Datatype::basic);
    let particle = Datatype::structure(&[1, 2, 1], &[0, 8, 24], &fields).unwrap();
    let column = Datatype::vector(3, 2, 8, &particle).unwrap();
    assert_eq!(column.signature_text(2), "12 × {MPI_CHAR, 2 × MPI_DOUBLE, MPI_INT}");
    assert_eq!(Datatype::vector(3, 2, 8, &INT).unwrap().signature_text(1), "6 × MPI_INT");
    assert_eq!(column.to_string(), "vector(3, 2, 8, struct(…))");
    assert_eq!(Datatype::resized(&INT, 0, 8).unwrap().to_string(), "resized(MPI_INT, 0, 8)");
    let tree = column.tree();
    assert_eq!(
        (tree.kind, tree.size, tree.children[0].extent, tree.children[0].children[1].kind),
        ("vector", 126, 32, "MPI_DOUBLE")
    );
    assert_eq!((column.count_in(252), column.count_in(21), column.element()), (Some(2), None, None));
}

#[test]
fn column_major_tiles_interleave_once_resized_to_their_first_column() {
    let mock = Mock::new();
    let array = mock.region(&[0; 288], true);
    let tile = Datatype::subarray(&[8, 9], &[2, 9], &[0, 0], Order::Fortran, &INT).unwrap();
    let parts = |extent, displs: &[i64]| {
        Parts::new(array, 0, &[1; 4], displs, &Datatype::resized(&tile, 0, extent).unwrap())
    };

    let error = parts(72, &[0, 18, 36, 54]).err().unwrap();
    assert!(error.message().starts_with("rank 1's part would start at byte 1296 of 288"), "{error}");
    assert!(error.message().contains("displacements count extents"), "{error}");

    for (rank, part) in parts(8, &[0, 1, 2, 3]).unwrap().into_buffers().iter().enumerate() {
        part.unpack(0, &[rank as u8; 72]);
    }
    assert!(contents(array).iter().enumerate().all(|(byte, &rank)| usize::from(rank) == byte / 8 % 4));
}

#[test]
fn packing_appends_and_unpacking_follows() {
    let mock = Mock::new();
    let (data, packed) = (mock.region(&[1, 2, 3, 4], true), mock.region(&[0; 5], true));
    let backwards = Buffer::new(data, 3, 1, &Datatype::vector(2, 1, -2, &Datatype::BYTE).unwrap()).unwrap();
    assert_eq!(pack_size(3, backwards.datatype()).unwrap(), 6);
    assert_eq!((backwards.pack_into(packed, 1).unwrap(), backwards.pack_into(packed, 3).unwrap()), (3, 5));
    assert_eq!(contents(packed), [0, 4, 2, 4, 2]);
    assert_eq!(backwards.unpack_from(packed, 0).unwrap(), 2);
    assert_eq!(contents(data), [1, 4, 3, 0]);
}
