//! Bad arguments get an error with their numbers, and extreme ones never overflow.

use crate::memory::Mock;
use tutti::buffer::{Buffer, Parts, pack_size};
use tutti::datatype::{Basic, Datatype, Distribution, Order};
use tutti::memory::Region;
use tutti::{Class, Result};

const INT: Datatype = Datatype::basic(Basic::Int);

#[track_caller]
pub fn refused<T>(result: Result<T>, class: Class, words: &str) {
    let error = result.err().expect("it was accepted");
    assert_eq!(error.class(), class, "{error}");
    assert!(error.message().contains(words), "{error}");
}

#[test]
fn constructors_name_the_bad_argument() {
    let darray = |rank, how, ranks| Datatype::darray(2, rank, &[9], &[how], &[ranks], Order::C, &INT);
    refused(Datatype::contiguous(-1, &INT), Class::Count, "count is -1");
    refused(Datatype::contiguous(1 << 29, &INT), Class::Arg, "contiguous(536870912, MPI_INT) is too large");
    refused(Datatype::vector(2, -3, 1, &INT), Class::Arg, "block length is -3");
    refused(Datatype::vector(2, 1, i64::MAX, &INT), Class::Arg, "too large");
    refused(Datatype::indexed(&[1, -2], &[0, 1], &INT), Class::Arg, "block 1 has length -2");
    refused(Datatype::hindexed(&[1], &[0, 1], &INT), Class::Arg, "1 block lengths but 2 displacements");
    refused(Datatype::structure(&[1], &[0], &[]), Class::Arg, "1 displacements but 0 types");
    refused(Datatype::subarray(&[], &[], &[], Order::C, &INT), Class::Arg, "no dimensions");
    refused(
        Datatype::subarray(&[4, 0], &[1, 0], &[0, 0], Order::C, &INT),
        Class::Arg,
        "dimension 1 has size 0",
    );
    refused(Datatype::subarray(&[4], &[2], &[], Order::C, &INT), Class::Arg, "1 sizes but 0 starts");
    refused(Datatype::subarray(&[4], &[2], &[3], Order::C, &INT), Class::Arg, "2 elements from index 3");
    refused(darray(0, Distribution::Block(None), 3), Class::Arg, "does not have 2 ranks");
    refused(darray(2, Distribution::Block(None), 2), Class::Arg, "rank 2");
    refused(darray(0, Distribution::Block(Some(4)), 2), Class::Arg, "at least 5");
    refused(darray(0, Distribution::Cyclic(Some(0)), 2), Class::Arg, "at least 1");
}

#[test]
fn buffers_give_the_bytes_that_they_would_reach() {
    let region = Mock::new().region(&[0; 40], false);
    let backwards = Datatype::vector(3, 1, -2, &INT).unwrap();
    refused(Buffer::new(region, 4, 10, &INT), Class::Buffer, "from byte 4 to byte 44 of 40");
    refused(Buffer::new(region, 0, 1, &backwards), Class::Buffer, "from byte -16 to byte 4 of 40");
    refused(Buffer::new(region, 0, 1 << 29, &INT), Class::Count, "2147483647 bytes");
    refused(pack_size(1 << 29, &INT), Class::Count, "2147483647 bytes");
    refused(
        Parts::new(region, 0, &[5, 6], &[0, 5], &INT),
        Class::Buffer,
        "rank 1's part would end at byte 44 of 40",
    );
    refused(Parts::new(region, 0, &[5, 6], &[0], &INT), Class::Arg, "2 counts but 1 displacements");
    refused(
        tutti::buffer::part(region, 0, 0, 1, (40, None), &INT),
        Class::Buffer,
        "displacements count bytes",
    );
    assert!(Parts::new(region, 0, &[0, 10], &[-99, 0], &INT).is_ok(), "an empty part may lie anywhere");

    let one = Buffer::new(region, 0, 1, &INT).unwrap();
    refused(one.pack_into(region, 37), Class::Truncate, "4 bytes from position 37 do not fit in the 40");
    refused(one.unpack_from(region, -1), Class::Arg, "position -1");
}

/// Tests check for overflow, so any arithmetic that wraps panics here.
#[test]
fn extreme_arguments_are_refused_or_work() {
    const NUMBERS: [i64; 16] = [
        0,
        1,
        1,
        1,
        2,
        2,
        3,
        5,
        -1,
        1 << 15,
        (1 << 31) - 1,
        1 << 32,
        (1 << 53) - 9,
        -(1 << 52),
        i64::MAX,
        i64::MIN,
    ];
    let (mut rng, mock, mut accepted) = (fastrand::Rng::with_seed(3), Mock::new(), 0);
    let small = mock.region(&[0; 64], true);
    for _ in 0..30_000 {
        let mut datatype = Datatype::basic([Basic::Char, Basic::ShortInt, Basic::Ub][rng.usize(0..3)]);
        for _ in 0..4 {
            let [a, b, c, d] = [(); 4].map(|()| NUMBERS[rng.usize(0..NUMBERS.len())]);
            let made = match rng.u8(0..8) {
                0 => Datatype::contiguous(a, &datatype),
                1 => Datatype::vector(a, b, c, &datatype),
                2 => Datatype::hvector(a, b, c, &datatype),
                3 => Datatype::indexed(&[a, b], &[c, d], &datatype),
                4 => Datatype::structure(&[a, b], &[c, d], &[datatype.clone(), INT]),
                5 => Datatype::subarray(&[a, d], &[b, 1], &[c, 0], Order::C, &datatype),
                6 => {
                    Datatype::darray(a, b, &[c], &[Distribution::Cyclic(Some(d))], &[a], Order::C, &datatype)
                }
                _ => Datatype::resized(&datatype, a, b),
            };
            let Ok(made) = made else { continue };
            datatype = made;
            _ = (datatype.byte_runs(3), datatype.signature(a as usize), datatype.signature_text(b as usize));
            _ = (datatype.elements_in(c as usize), datatype.bytes_in(d as usize));
            _ = Parts::new(small, a, &[b as usize], &[c], &datatype);
            let vast = Region::foreign(mock, 0, 0, u32::MAX as usize);
            assert!(
                Buffer::new(vast, a, b as usize, &datatype)
                    .ok()
                    .is_none_or(|all| all.overlaps(&all) != all.is_empty())
            );
            if let Ok(buffer) = Buffer::new(small, a, b as usize, &datatype) {
                let len = buffer.len().min(50);
                buffer.pack(buffer.len() - len, &mut [0; 50][..len]);
                accepted += usize::from(len > 0);
            }
        }
    }
    assert!(accepted > 1000, "{accepted}");
}
