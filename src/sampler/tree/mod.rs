//! `tree`: exact draws from the intersection kernel.
//!
//! Every node and item tosses an independent coin, with odds w·s (see [`crate::infer::tree`]).
//! Going down the tree, a success at a node that is not yet fed starts a *feed*, which passes from
//! node to child in proportion to conductance and ends at an item, which is drawn. That is a draw
//! from the DPP of zL; for a fixed k we try until the size is right.

mod holdout;
mod single;
mod tables;
mod walk;

use std::sync::Arc;

use super::method::{Method, MethodEntry, Plan, Request};
use crate::error::Result;
use crate::infer::tree::{Scaled, is_on_tree};
use crate::law::Size;
use crate::memory::{self, Grow};
use crate::random::Stream;
use crate::work::Work;
use holdout::Holdout;
use single::Single;
use tables::Tables;
use walk::Walk;

pub(super) const METHODS: &[MethodEntry] = &[MethodEntry {
    name: "tree",
    applies: is_on_tree,
    chain: false,
    any_size: true,
    power: false,
    plan,
}];

fn plan<'a>(request: &'a Request, _: f64, _: &Work) -> Result<Plan<'a>> {
    // No other method is worth its error or its set-up, whatever the size.
    Ok(Plan { seconds: 0.0, error_bound: 0.0, build: Box::new(|work| build(request, work)) })
}

fn build(request: &Request, work: &Work) -> Result<Box<dyn Method>> {
    if let Some(single) = Single::if_possible(&request.law)? {
        return Ok(Box::new(single));
    }
    let tables = Tables::new(Scaled::new(&request.law, work)?, work)?;
    let holdout = match request.law.size {
        Size::Fixed(_) => Holdout::if_worthwhile(&tables, request.draws, work)?,
        Size::Any { .. } => None,
    };
    let include = memory::copied(&request.law.include)?;
    Ok(Box::new(TreeMethod {
        shared: Arc::new(Shared { tables, holdout, include }),
        walk: Walk::default(),
    }))
}

struct Shared {
    tables: Tables,
    holdout: Option<Holdout>,
    include: Vec<usize>,
}

/// Aligned, so that the copies of two threads never share a cache line.
#[repr(align(128))]
struct TreeMethod {
    shared: Arc<Shared>,
    walk: Walk,
}

impl Method for TreeMethod {
    fn draw(&mut self, stream: &mut Stream, work: &Work, out: &mut Vec<usize>) -> Result<()> {
        let Shared { tables, holdout, include } = &*self.shared;
        let (walk, whole) = (&mut self.walk, [tables.scaled.circuit.whole()]);
        match (tables.scaled.size, holdout) {
            (Some(size), Some(holdout)) => holdout.draw(size, tables, walk, stream, work)?,
            (size, _) => loop {
                walk.clear();
                walk.toss(tables, &whole, size.unwrap_or(usize::MAX), stream, work)?;
                if size.is_none_or(|size| size == walk.tips().len()) {
                    break;
                }
            },
        }
        let items = &tables.scaled.circuit.layout().tips;
        out.make_room(include.len() + walk.tips().len())?;
        out.extend(include);
        out.extend(walk.tips().iter().map(|&tip| items[tip as usize] as usize));
        Ok(())
    }

    fn fork(&self) -> Result<Box<dyn Method>> {
        Ok(Box::new(Self { shared: self.shared.clone(), walk: Walk::default() }))
    }

    fn error_bound(&self) -> f64 {
        0.0
    }
}
