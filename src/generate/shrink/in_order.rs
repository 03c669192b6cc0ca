//! Work on all threads whose results are needed in order.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc;

use crate::Result;

/// Calls `make` with each number below `count` on all threads, and `take` with the results in rising order
/// on this one. No thread waits for another before the end: a result that is early is set aside.
pub(super) fn in_order<T: Send>(
    count: usize,
    make: impl Fn(usize) -> Result<T> + Sync,
    mut take: impl FnMut(T) -> Result<()>,
) -> Result<()> {
    let (next, (sender, receiver)) = (AtomicUsize::new(0), mpsc::channel());
    let stop = || next.store(count, Ordering::Relaxed);
    let make_one = || {
        let number = next.fetch_add(1, Ordering::Relaxed);
        number < count && sender.send((number, make(number).inspect_err(|_| stop()))).is_ok()
    };
    let (mut early, mut due) = (BTreeMap::new(), 0);
    let mut take_due = || {
        early.extend(receiver.try_iter());
        while let Some(made) = early.remove(&due) {
            due += 1;
            made.and_then(&mut take).inspect_err(|_| stop())?;
        }
        Ok(())
    };
    rayon::in_place_scope(|scope| {
        for _ in 1..rayon::current_num_threads().min(count) {
            scope.spawn(|_| while make_one() {});
        }
        while make_one() {
            take_due()?;
        }
        Result::<()>::Ok(())
    })?;
    take_due()
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;
    use crate::Error;

    fn taken(threads: usize, failing: usize) -> (Vec<usize>, Result<()>) {
        let make = |number: usize| {
            std::thread::sleep(Duration::from_micros(number as u64 % 7 * 200));
            if number == failing { Err(Error::Stopped) } else { Ok(number) }
        };
        rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(|| {
            let mut taken = Vec::new();
            let outcome = in_order(50, make, |number| {
                taken.push(number);
                Ok(())
            });
            (taken, outcome)
        })
    }

    #[test]
    fn results_come_in_order_up_to_the_first_error() {
        for threads in [1, 2, 9] {
            assert!(matches!(taken(threads, 50), (all, Ok(())) if all == Vec::from_iter(0..50)));
            assert!(
                matches!(taken(threads, 20), (some, Err(Error::Stopped)) if some == Vec::from_iter(0..20))
            );
        }
    }
}
