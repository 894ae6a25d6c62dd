//! A communicator as point-to-point calls see it: a group, this rank's place in it, and a context id.

use super::Group;
use crate::fingerprint::Fingerprint;
use crate::p2p::{Address, Pattern, Peer};
use crate::transport::ContextId;
use crate::{Class, Error, Result, bail};

#[derive(Clone)]
pub struct Context {
    id: ContextId,
    group: Group,
    rank: usize,
}

impl Context {
    /// `rank` is this rank's place in `group`.
    pub fn new(id: ContextId, group: Group, rank: usize) -> Self {
        Self { id, group, rank }
    }

    #[inline]
    pub fn id(&self) -> ContextId {
        self.id
    }

    #[inline]
    pub fn group(&self) -> &Group {
        &self.group
    }

    #[inline]
    pub fn rank(&self) -> usize {
        self.rank
    }

    #[inline]
    pub fn size(&self) -> usize {
        self.group.size()
    }

    /// The same ranks for another kind of traffic, whose messages never meet this one's.
    pub fn with_traffic(&self, traffic: u16) -> Self {
        Self { id: self.id.with_traffic(traffic), ..self.clone() }
    }

    /// Checks a rank that the program gave as `role`.
    #[inline]
    pub fn checked_rank(&self, rank: i32, class: Class, role: &str) -> Result<usize> {
        match usize::try_from(rank) {
            Ok(rank) if rank < self.size() => Ok(rank),
            _ => Err(self.no_such_rank(rank, class, role)),
        }
    }

    #[cold]
    fn no_such_rank(&self, rank: i32, class: Class, role: &str) -> Error {
        let size = self.size();
        let cure = match class {
            Class::Rank if rank == -1 || rank as usize == size => {
                "; at the edge of a chain use PROC_NULL, and in a ring add the size and take the remainder"
            }
            _ => "",
        };
        Error::new(
            class,
            format!("the {role} is {rank}, but this communicator's ranks are 0 to {}{cure}", size - 1),
        )
    }

    /// Where a send goes, or `None` for `PROC_NULL`.
    #[cfg_attr(not(lean), inline(always))]
    pub fn address(&self, to: Peer, tag: i32) -> Result<Option<Address>> {
        check_tag(tag)?;
        let to = match to {
            Peer::Rank(to) => self.checked_rank(to, Class::Rank, "destination")?,
            Peer::Null => return Ok(None),
            Peer::Any => bail!(Rank, "a message needs one destination; only a receive can take any source"),
        };
        Ok(Some(self.address_of(to, tag, Fingerprint::default())))
    }

    #[inline]
    pub(crate) fn address_of(&self, to: usize, tag: i32, fingerprint: Fingerprint) -> Address {
        Address { context: self.id, peer: self.group.member(to), source: self.rank as u16, tag, fingerprint }
    }

    /// What a receive wants, or `None` for `PROC_NULL`.
    #[cfg_attr(not(lean), inline(always))]
    pub fn pattern(&self, from: Peer, tag: Option<i32>) -> Result<Option<Pattern>> {
        tag.map(check_tag).transpose()?;
        let peer = match from {
            Peer::Rank(from) => Some(self.group.member(self.checked_rank(from, Class::Rank, "source")?)),
            Peer::Any => None,
            Peer::Null => return Ok(None),
        };
        Ok(Some(Pattern { context: self.id, peer, tag, fingerprint: Fingerprint::default() }))
    }
}

#[inline(always)]
fn check_tag(tag: i32) -> Result<()> {
    #[cold]
    fn refusal(tag: i32) -> Error {
        Error::new(Class::Tag, format!("the tag is {tag}, but tags are 0 to {}", i32::MAX))
    }
    if tag < 0 { Err(refusal(tag)) } else { Ok(()) }
}
