//! Ordering jobs so that their packs take little disk at any one time.
//!
//! The best order is as hard to find as the best use of registers. A walk depth first through the promotions
//! gives a fair one, and moving jobs about at random then lowers its peak. The same jobs always get the same order.

/// The search takes one step, of a few nanoseconds, for so many bytes that the jobs write, and so many at most.
const BYTES_A_STEP: u128 = 20;
const MOST_STEPS: u128 = 1 << 28;
/// At the start of the search a move may raise the cost by this part.
const FIRST_TOLERANCE: f64 = 0.1;

/// A job, as far as the disk is concerned.
pub(super) struct Writer {
    pub(super) bytes: u128,
    /// The jobs that it waits for, which are all before it in their list.
    pub(super) needs: Vec<usize>,
}

/// A pack that is removed.
pub(super) struct PackLife {
    pub(super) bytes: u128,
    /// It stays until these jobs are done.
    pub(super) until: Vec<usize>,
}

/// Some jobs, and the packs that they write or read.
#[derive(Default)]
pub(super) struct DiskGraph {
    pub(super) jobs: Vec<Writer>,
    pub(super) packs: Vec<PackLife>,
    /// The bytes of the packs that are there before any job.
    pub(super) at_first: u128,
}

impl DiskGraph {
    /// The jobs, each after those that it waits for.
    pub(super) fn order(&self) -> Vec<usize> {
        self.improved(self.depth_first())
    }

    /// The bytes on the disk as each job of an order ends.
    pub(super) fn levels(&self, order: &[usize]) -> Vec<u128> {
        let (mut ends, mut freed) = (vec![0; order.len()], vec![0; order.len() + 1]);
        (1..).zip(order).for_each(|(end, &job)| ends[job] = end);
        for pack in &self.packs {
            freed[pack.until.iter().map(|&job| ends[job]).max().unwrap_or(0)] += pack.bytes;
        }
        let mut level = self.at_first;
        let after = |(&job, freed): (&usize, u128)| {
            level = level + self.jobs[job].bytes - freed;
            level
        };
        order.iter().zip(freed).map(after).collect()
    }

    /// The bytes that stay.
    pub(super) fn at_last(&self) -> u128 {
        self.at_first + self.written() - self.packs.iter().map(|pack| pack.bytes).sum::<u128>()
    }

    fn written(&self) -> u128 {
        self.jobs.iter().map(|job| job.bytes).sum()
    }

    /// Each job comes as late as it can: just before the first that needs it.
    fn depth_first(&self) -> Vec<usize> {
        let (mut order, mut is_seen) = (Vec::new(), vec![false; self.jobs.len()]);
        let mut stack = Vec::from_iter((0..self.jobs.len()).map(|job| (job, false)));
        while let Some((job, is_ready)) = stack.pop() {
            if is_ready {
                order.push(job);
            } else if !std::mem::replace(&mut is_seen[job], true) {
                stack.push((job, true));
                stack.extend(self.jobs[job].needs.iter().map(|&needed| (needed, false)));
            }
        }
        order
    }

    /// The order with the lowest peak that a search from this one finds.
    fn improved(&self, mut order: Vec<usize>) -> Vec<usize> {
        let size = order.len() + self.packs.iter().map(|pack| pack.until.len()).sum::<usize>();
        let tries = (self.written() / BYTES_A_STEP).min(MOST_STEPS) / size.max(1) as u128;
        let tries = tries.min(30 * (order.len() as u128).pow(2));
        // A high power, unlike the peak itself, also falls when one of several peaks does.
        let judge = |order: &[usize]| {
            let levels = self.levels(order);
            (levels.iter().map(|&level| (level as f64).powi(8)).sum::<f64>(), levels.into_iter().max())
        };
        let ((mut cost, mut lowest), mut best) = (judge(&order), order.clone());
        let mut random = fastrand::Rng::with_seed(0);
        for left in (0..tries).rev() {
            let other = self.moved(&order, random.usize(..order.len()), random.usize(..order.len()));
            let (its_cost, its_peak) = judge(&other);
            if its_cost <= cost * (1.0 + FIRST_TOLERANCE * left as f64 / tries as f64) {
                (order, cost) = (other, its_cost);
                if its_peak < lowest {
                    (best, lowest) = (order.clone(), its_peak);
                }
            }
        }
        best
    }

    /// An order with the job at one place moved to another. It takes along those that it may not pass.
    fn moved(&self, order: &[usize], from: usize, to: usize) -> Vec<usize> {
        let (mut order, mut goes) = (order.to_vec(), vec![false; order.len()]);
        goes[order[from]] = true;
        if to < from {
            for &job in order[to..=from].iter().rev() {
                if goes[job] {
                    self.jobs[job].needs.iter().for_each(|&needed| goes[needed] = true);
                }
            }
            order[to..=from].sort_by_key(|&job| !goes[job]);
        } else {
            for &job in &order[from..=to] {
                goes[job] |= self.jobs[job].needs.iter().any(|&needed| goes[needed]);
            }
            order[from..=to].sort_by_key(|&job| goes[job]);
        }
        order
    }
}
