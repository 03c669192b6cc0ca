//! What some questions ask of the tables: first as requests for bytes, and then as readouts.

use super::holders::{Holder, Holders};
use crate::chess::Effect;
use crate::format::{Address, code};
use crate::{Metric, Position, Value};

/// What has been read of one position.
#[derive(Clone, Copy)]
pub(crate) enum Readout {
    Value(Value),
    Missing {
        is_partial: bool,
    },
    /// Nothing, as for a bad file. A look-up of the position alone tries other copies, and names the fault.
    Unread,
}

/// The readouts that some questions have asked for.
#[derive(Default)]
pub(crate) struct Sheet {
    readouts: Vec<Readout>,
    /// Where each question's readouts end.
    ends: Vec<u32>,
}

impl Sheet {
    /// The readouts of a question, in the order in which it asked.
    pub(crate) fn readouts(&self, question: usize) -> &[Readout] {
        let start = question.checked_sub(1).map_or(0, |before| self.ends[before]);
        &self.readouts[start as usize..self.ends[question] as usize]
    }
}

/// A sheet whose pages are still to be read.
#[derive(Default)]
pub(super) struct OpenSheet {
    sheet: Sheet,
    /// The moves of the positions whose packs have no values, each after the move that led to it.
    successors: Vec<Successor>,
}

/// Takes down what questions ask, on one sheet at a time.
pub(crate) struct Asker<'a> {
    holders: Holders<'a>,
    open: OpenSheet,
    /// That of the open sheet.
    number: u32,
    requests: Vec<Request>,
}

/// Where a readout goes.
#[derive(Clone, Copy)]
enum Blank {
    Asked(u32),
    Successor(u32),
}

struct Successor {
    parent: Blank,
    effect: Effect,
    readout: Readout,
}

/// A byte that is wanted. It is an [`Address`] and a [`Blank`], made small because sorting moves it often.
pub(super) struct Request {
    /// The pack's number, and then the page's.
    pub(super) page: u64,
    within: u32,
    geometry: u16,
    /// Illegal until it is read.
    pub(super) byte: u8,
    is_successor: bool,
    pub(super) sheet: u32,
    place: u32,
}

impl Request {
    /// `None` for an address that no real table has.
    fn new(pack: u32, address: Address, sheet: u32, blank: Blank) -> Option<Request> {
        let (Blank::Asked(place) | Blank::Successor(place)) = blank;
        Some(Request {
            page: u64::from(pack) << 32 | u64::from(u32::try_from(address.page).ok()?),
            within: address.within.try_into().ok()?,
            geometry: address.geometry.try_into().ok()?,
            byte: code::ILLEGAL,
            is_successor: matches!(blank, Blank::Successor(_)),
            sheet,
            place,
        })
    }

    pub(super) fn pack(&self) -> usize {
        (self.page >> 32) as usize
    }

    pub(super) fn address(&self) -> Address {
        Address {
            page: self.page as u32 as usize,
            geometry: self.geometry.into(),
            within: self.within as usize,
        }
    }

    fn blank(&self) -> Blank {
        if self.is_successor { Blank::Successor(self.place) } else { Blank::Asked(self.place) }
    }
}

impl<'a> Asker<'a> {
    pub(super) fn new(holders: Holders<'a>) -> Asker<'a> {
        Asker { holders, open: OpenSheet::default(), number: 0, requests: Vec::new() }
    }

    /// Fills a sheet by calling `put` for each of its questions. Gives it with its requests.
    pub(super) fn fill(
        &mut self,
        number: usize,
        questions: impl Iterator<Item = usize>,
        put: impl Fn(usize, &mut Asker),
    ) -> (OpenSheet, &mut Vec<Request>) {
        self.number = number as u32;
        for question in questions {
            put(question, self);
            self.open.sheet.ends.push(self.open.sheet.readouts.len() as u32);
        }
        (std::mem::take(&mut self.open), &mut self.requests)
    }

    /// Adds a readout that needs no table.
    pub(crate) fn note(&mut self, readout: Readout) {
        self.open.sheet.readouts.push(readout);
    }

    /// Adds the readout of a position.
    pub(crate) fn ask(&mut self, position: &Position) {
        let blank = Blank::Asked(self.open.sheet.readouts.len() as u32);
        self.note(Readout::Unread);
        self.request(position, blank);
    }

    fn request(&mut self, position: &Position, blank: Blank) {
        match self.holders.of(position) {
            Holder::Stored(pack) => {
                let address = self.holders.pack(pack).layout().address(position);
                self.requests
                    .extend(address.and_then(|address| Request::new(pack, address, self.number, blank)));
            }
            Holder::Derived => self.derive(position, blank),
            Holder::Missing { is_partial } => *self.open.at(blank) = Readout::Missing { is_partial },
            Holder::Unreadable => {}
        }
    }

    /// Asks for the positions one move later. [`OpenSheet::close`] takes the best of them.
    fn derive(&mut self, position: &Position, parent: Blank) {
        let tablebase = self.holders.tablebase();
        let least = if position.is_stalemate() { Value::Draw } else { Value::Loss(0) };
        *self.open.at(parent) = Readout::Value(tablebase.metric().kept(least));
        for played in position.legal_moves(tablebase.pieces()) {
            let blank = Blank::Successor(self.open.successors.len() as u32);
            self.open.successors.push(Successor {
                parent,
                effect: played.effect(),
                readout: Readout::Unread,
            });
            self.request(&position.play(played), blank);
        }
    }
}

impl OpenSheet {
    /// Takes the byte of one of its requests, if that could be read.
    pub(super) fn enter(&mut self, request: &Request, metric: Metric) {
        if request.byte != code::ILLEGAL {
            *self.at(request.blank()) = Readout::Value(code::value(metric, request.byte));
        }
    }

    /// For when every byte is entered.
    pub(super) fn close(mut self, metric: Metric) -> Sheet {
        while let Some(Successor { parent, effect, readout }) = self.successors.pop() {
            *self.at(parent) = match (*self.at(parent), readout) {
                (Readout::Value(best), Readout::Value(after)) => {
                    Readout::Value(best.max(metric.worth(effect, after)))
                }
                _ => Readout::Unread,
            };
        }
        self.sheet
    }

    fn at(&mut self, blank: Blank) -> &mut Readout {
        match blank {
            Blank::Asked(place) => &mut self.sheet.readouts[place as usize],
            Blank::Successor(place) => &mut self.successors[place as usize].readout,
        }
    }
}
