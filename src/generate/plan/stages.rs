//! What a plan's jobs wait for, by the names of classes. That is coarser than an agenda's needs, and
//! stays short however many jobs a class has.

use std::collections::{BTreeMap, BTreeSet};

use super::job::Job;
use super::jobs::Jobs;
use crate::index::Class;

/// The classes of a plan.
pub(crate) struct Stages {
    /// Those that have early jobs, and those that have others.
    early: BTreeSet<Class>,
    late: BTreeSet<Class>,
    /// For each, those that need it.
    readers: BTreeMap<Class, Vec<Class>>,
}

impl Stages {
    pub(crate) fn of(jobs: &Jobs) -> Stages {
        let classes = |is_early| {
            let jobs = jobs.all().iter().filter(|job| job.is_early == is_early);
            BTreeSet::from_iter(jobs.map(|job| job.batch.lead.class()))
        };
        let (early, late, mut readers) = (classes(true), classes(false), BTreeMap::<_, Vec<_>>::new());
        for &class in early.union(&late) {
            class.needs().into_iter().for_each(|needed| readers.entry(needed).or_default().push(class));
        }
        Stages { early, late, readers }
    }

    /// The name that a job, or its proof, shares with the others of its class.
    pub(crate) fn name(job: &Job, is_proof: bool) -> String {
        match job.batch.lead.class() {
            class if is_proof => proof_name(class),
            class if job.is_early => early_name(class),
            class => class.to_string(),
        }
    }

    /// The names that a job, or its proof, waits for.
    pub(crate) fn needs(&self, job: &Job, is_proof: bool) -> Vec<String> {
        let class = job.batch.lead.class();
        let read = class.needs().into_iter();
        if is_proof {
            read.chain([class]).flat_map(|class| self.names(class)).collect()
        } else if job.is_early {
            read.map(early_name).collect()
        } else {
            // It may replace the early files of its class.
            let users = self.users(class).filter(|user| self.early.contains(user));
            read.flat_map(|class| self.names(class)).chain(users.map(early_name)).collect()
        }
    }

    /// The names that the shrinking of a job's files waits for.
    pub(crate) fn needs_to_shrink(&self, job: &Job, verifies: bool) -> Vec<String> {
        let class = job.batch.lead.class();
        let solving = class.needs().into_iter().chain(self.users(class)).flat_map(|class| self.names(class));
        solving.chain(self.users(class).filter(|_| verifies).map(proof_name)).collect()
    }

    /// A class, and those that need it.
    fn users(&self, class: Class) -> impl Iterator<Item = Class> {
        std::iter::once(class).chain(self.readers.get(&class).into_iter().flatten().copied())
    }

    /// The names of the jobs that solve a class.
    fn names(&self, class: Class) -> impl Iterator<Item = String> + use<> {
        let (is_early, is_late) = (self.early.contains(&class), self.late.contains(&class));
        is_early
            .then(|| early_name(class))
            .into_iter()
            .chain((is_late || !is_early).then(|| class.to_string()))
    }
}

fn early_name(class: Class) -> String {
    format!("early {class}")
}

fn proof_name(class: Class) -> String {
    format!("prove {class}")
}
