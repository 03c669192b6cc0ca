//! Proving that one side never loses, by a closed set of positions.
//!
//! In each position of the set the attacker is to move. The set is closed if after each of its moves
//! the defender is proved safe, or has a reply that leads back into the set. Play then never leaves
//! it for a loss, however long it lasts.
//!
//! The set grows where the defender seems worst off. A position in which some move has no reply is
//! given up, and those that counted on it look for another. Nothing is concluded from any of this
//! until one walk from the start finds the set closed, and nothing of it goes into the notes.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap};
use smallvec::{SmallVec, smallvec};

use super::limits::Patience;
use super::reply::{Refuge, Rejoinder};
use crate::search::alpha_beta::key::Key;
use crate::search::alpha_beta::score::Worth;
use crate::search::alpha_beta::search::{Aim, Lookahead};
use crate::search::alpha_beta::threads::Team;
use crate::search::alpha_beta::timer::Halting;
use crate::text::grouped;
use crate::{Color, Position};

/// A bound on what one position of the set takes, with the room that its containers keep to grow.
const BYTES_A_POST: u64 = 320;
/// Centipawns by which a reply is liked for each doubling of its formation's uses, and disliked for
/// each move that it leaves the attacker. They are set by eye.
const FOR_A_FORMATION: i16 = 4;
const AGAINST_A_MOVE: i16 = 3;

#[derive(Clone, Copy, PartialEq, Eq)]
enum PostState {
    Open,
    Answered,
    GivenUp,
}

/// A position of the set. The first is the start, in which either side may be to move.
struct Post {
    standing: PostState,
    /// To the defender.
    worth: Worth,
    /// One post that counts on it, nearer to the start.
    parent: u32,
    /// Where the replies lead, but for those that are proved safe.
    next: Box<[u32]>,
}

type Replies = SmallVec<[(Key, Worth); 8]>;

/// One side's proof that it never loses, as far as it has come.
pub(crate) struct Defence {
    start: Position,
    defender: Color,
    most_posts: usize,
    patience: Patience,
    /// The defender gives up what seems worth no more than this.
    floor: Worth,
    posts: IndexMap<Key, Post, FxBuildHasher>,
    open: BinaryHeap<Reverse<(Worth, u32)>>,
    /// How many posts have been worked on since the last walk.
    since_walk: usize,
    /// How many posts have each formation of the defender's men, by its hash.
    formations: FxHashMap<u64, u32>,
    /// How many have each number of men.
    by_men: Vec<usize>,
    /// For each post, whether the closed set has it; empty until there is one.
    closed: Vec<bool>,
}

impl Defence {
    pub(crate) fn new(start: Position, defender: Color, bytes: u64) -> Defence {
        let most_posts = (bytes / BYTES_A_POST).min(u64::from(u32::MAX / 2)) as usize;
        Defence {
            start,
            defender,
            most_posts,
            patience: Patience::FIRST,
            floor: Worth::DRAW,
            posts: IndexMap::default(),
            open: BinaryHeap::new(),
            since_walk: 0,
            formations: FxHashMap::default(),
            by_men: vec![0; start.men() + 1],
            closed: Vec::new(),
        }
    }

    /// Whether the set is closed, and has this position.
    pub(crate) fn holds(&self, position: &Position) -> bool {
        self.posts.get_index_of(&Key::of(position)).is_some_and(|post| self.closed.get(post) == Some(&true))
    }

    /// Works until the set is closed or the attempt has failed. After a halt it can go on.
    pub(crate) fn grow(&mut self, team: &Team) -> Halting<()> {
        if self.posts.is_empty() {
            self.begin(team)?;
        }
        // A halt has dropped the posts that were being worked on, and a walk finds them again.
        self.open.clear();
        loop {
            if self.posts[0].standing == PostState::GivenUp {
                self.abandon(self.patience.braver());
                return Ok(());
            } else if self.posts.len() > self.patience.most_posts.min(self.most_posts) {
                self.abandon(self.patience.deeper());
                return Ok(());
            } else if self.open.is_empty() || self.since_walk > 16 + self.posts.len() / 16 {
                let reached = self.walk();
                if self.open.is_empty() {
                    self.closed = reached;
                    return Ok(());
                }
                let (size, open) = (reached.iter().filter(|&&is_so| is_so).count(), self.open.len());
                team.timer.stage(format!(
                    "{:?}'s defence, {} of {} open:",
                    self.defender,
                    grouped(open),
                    grouped(size)
                ));
            }
            // Posts of one batch cannot count on each other's replies, so a young set has small ones.
            let batch = self.take(1 + (32 * (team.size() - 1)).min(self.posts.len() / 64));
            let all =
                team.share(Some(self.defender), &batch, |lookahead, &post| self.replies(lookahead, post))?;
            for (post, replies) in batch.into_iter().zip(all) {
                self.record(post, replies);
            }
        }
    }

    fn begin(&mut self, team: &Team) -> Halting<()> {
        let (start, depth) = (self.start, self.patience.first_depth());
        let found =
            team.race(Some(self.defender), |lookahead| lookahead.search(&start, depth, Aim::at_a_result()))?;
        let worth = if start.turn() == self.defender { found.worth } else { found.worth.for_parent() };
        self.floor = self.patience.floor(worth);
        self.posts.insert(
            Key::of(&start),
            Post { standing: PostState::Open, worth, parent: 0, next: Box::default() },
        );
        Ok(())
    }

    fn abandon(&mut self, patience: Patience) {
        *self =
            Defence { patience, most_posts: self.most_posts, ..Defence::new(self.start, self.defender, 0) };
    }

    /// Follows the replies from the start, and finds the posts that lack one. It tells which it reached.
    fn walk(&mut self) -> Vec<bool> {
        let (mut reached, mut queue, mut done) = (vec![false; self.posts.len()], vec![0], 0);
        (reached[0], self.since_walk) = (true, 0);
        self.open.clear();
        while let Some(&post) = queue.get(done) {
            let next = std::mem::take(&mut self.posts[post as usize].next);
            for &child in &next {
                if self.posts[child as usize].standing == PostState::GivenUp {
                    self.posts[post as usize].standing = PostState::Open;
                } else if !std::mem::replace(&mut reached[child as usize], true) {
                    self.posts[child as usize].parent = post;
                    queue.push(child);
                }
            }
            let Post { standing, worth, .. } = self.posts[post as usize];
            if standing != PostState::Answered {
                self.open.push(Reverse((if next.is_empty() { worth } else { Worth::NOTHING }, post)));
            }
            (self.posts[post as usize].next, done) = (next, done + 1);
        }
        reached
    }

    /// The most urgent open posts, without those that lie behind one that is given up.
    fn take(&mut self, most: usize) -> Vec<u32> {
        let posts = &self.posts;
        let is_needed = |&post: &u32| {
            let parent = |&post: &u32| (post > 0).then(|| posts[post as usize].parent);
            let mut way = std::iter::successors(Some(post), parent).map(|post| posts[post as usize].standing);
            way.next() == Some(PostState::Open) && way.all(|standing| standing != PostState::GivenUp)
        };
        let urgent = std::iter::from_fn(|| self.open.pop()).map(|Reverse((_, post))| post);
        let mut batch: Vec<u32> = urgent.filter(is_needed).take(most).collect();
        batch.dedup();
        self.since_walk += batch.len();
        batch
    }

    /// Where the defender goes after each of the attacker's moves; `None` if one of them seems to win.
    fn replies(&self, lookahead: &mut Lookahead, post: u32) -> Halting<Option<Replies>> {
        let (key, _) = self.posts.get_index(post as usize).expect("no post is ever removed");
        let position = key.position(self.start.board());
        let threats: SmallVec<[Position; 16]> =
            match lookahead.order.all(&position, lookahead.notes.get(*key).best) {
                _ if position.turn() == self.defender => smallvec![position],
                Ok(tries) => tries.iter().map(|tried| position.play(tried.played)).collect(),
                Err(mate) => smallvec![position.play(mate)],
            };
        let mut replies = Replies::new();
        for threat in &threats {
            match self.reply(lookahead, threat)? {
                Rejoinder::Safe => {}
                Rejoinder::To(key, worth) => replies.push((key, worth)),
                Rejoinder::Resigns => {
                    // If every reply is proved to lose, so much is worth noting.
                    lookahead.deduce(threat)?;
                    return lookahead.deduce(&position).map(|()| None);
                }
            }
        }
        Ok(Some(replies))
    }

    fn reply(&self, lookahead: &mut Lookahead, threat: &Position) -> Halting<Rejoinder> {
        lookahead.visit()?;
        match lookahead.recall(threat, Key::of(threat))?.proved {
            proved if proved.least() >= Worth::DRAW => return Ok(Rejoinder::Safe),
            proved if proved.most() < Worth::DRAW => return Ok(Rejoinder::Resigns),
            _ => {}
        }
        let (mut known, mut refuges) = (None, SmallVec::<[Refuge; 16]>::new());
        for position in threat.legal_moves(lookahead.pieces).map(|played| threat.play(played)) {
            match self.posts.get_full(&Key::of(&position)) {
                Some((_, _, Post { standing: PostState::GivenUp, .. })) => {}
                Some((place, _, post)) => {
                    known = known.max(Some((post.standing == PostState::Answered, post.worth, place)))
                }
                None => refuges.push(Refuge { position, liking: 0 }),
            }
        }
        if let Some((_, worth, place)) = known {
            return Ok(Rejoinder::To(*self.posts.get_index(place).expect("it was just found").0, worth));
        }
        for Refuge { position, liking } in &mut refuges {
            // The set stays small if the defender keeps to a few formations, and leaves the attacker few moves.
            let uses = self.formations.get(&self.formation(position)).copied().unwrap_or(0);
            *liking = FOR_A_FORMATION * (uses + 1).ilog2().min(10) as i16
                - AGAINST_A_MOVE * position.legal_moves(lookahead.pieces).count() as i16;
        }
        let depth = self.patience.depth_among(self.by_men[threat.men()..].iter().sum());
        lookahead.rejoinder(threat, refuges, depth, self.floor)
    }

    fn formation(&self, position: &Position) -> u64 {
        Key::of(position).within(position.by_color(self.defender)).mixed()
    }

    fn record(&mut self, post: u32, replies: Option<Replies>) {
        let Some(replies) = replies else {
            let Post { standing, parent, .. } = &mut self.posts[post as usize];
            let parent = *parent;
            *standing = PostState::GivenUp;
            if self.posts[parent as usize].standing == PostState::Answered {
                self.posts[parent as usize].standing = PostState::Open;
                self.open.push(Reverse((Worth::NOTHING, parent)));
            }
            return;
        };
        let next = replies.into_iter().map(|(key, worth)| self.post_at(key, worth, post)).collect();
        let post = &mut self.posts[post as usize];
        (post.standing, post.next) = (PostState::Answered, next);
    }

    /// The place of a post, which is added if it is new.
    fn post_at(&mut self, key: Key, worth: Worth, parent: u32) -> u32 {
        if let Some(place) = self.posts.get_index_of(&key) {
            return place as u32;
        }
        let (place, position) = (self.posts.len() as u32, key.position(self.start.board()));
        *self.formations.entry(self.formation(&position)).or_default() += 1;
        self.by_men[position.men()] += 1;
        self.posts.insert(key, Post { standing: PostState::Open, worth, parent, next: Box::default() });
        self.open.push(Reverse((worth, place)));
        place
    }
}
