use std::fs;
use std::path::Path;
use std::sync::Arc;

use super::encode::PackCoder;
use super::rewrite::{derived, modelled, recoded};
use super::sample::Sample;
use super::train::train;
use crate::format::codec::modelled::contexts::CHUNK;
use crate::format::codec::modelled::model::Model;
use crate::format::{Codec, Pages};
use crate::index::Class;
use crate::processor::Processor;
use crate::store::Pack;
use crate::{Board, Error, Result, Selection, Tablebase};

/// The modelled packs that the first release wrote.
fn released() -> [Arc<Pack>; 2] {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/data/format-1");
    let tablebase = Tablebase::open(folder);
    [("3x3", "KRBNvKN"), ("4x4", "KRvKP")].map(|(board, table)| {
        let class = Class::of(table.parse().unwrap());
        tablebase.catalog().of_class(board.parse().unwrap(), class).unwrap().packs.remove(0)
    })
}

#[test]
fn every_kind_of_vector_codes_the_bytes_of_the_first_release() {
    for pack in released() {
        let (layout, section) = (pack.layout(), pack.model_section().unwrap());
        for processor in Processor::available() {
            let model = Model::from_bytes(&section, layout, processor).unwrap();
            let coder = PackCoder::new(&model, layout).unwrap();
            let (mut run, mut right) = (coder.run(), Vec::new());
            for page in 0..layout.pages() {
                let bytes = pack.with_chunks(page, &[], |chunks| Some(chunks.to_vec())).unwrap();
                let values = model.decode(layout, page, &bytes).unwrap();
                assert!(values == pack.decode(page).unwrap(), "{processor:?}");
                run.add(page, &values).unwrap();
                right.push(bytes);
            }
            assert!(run.finish() == Some(right), "{processor:?}");
        }
    }
}

#[test]
fn every_kind_of_vector_trains_the_same_model() {
    for pack in released() {
        let sample = Sample::draw(pack.layout(), 0, |page| pack.decode(page)).unwrap();
        let trained = |processor| train(pack.layout(), &sample, processor).unwrap();
        let first = trained(Processor::chosen());
        assert!(Processor::available().all(|processor| trained(processor) == first));
    }
}

#[test]
fn a_page_with_more_values_than_entries_is_refused_both_ways() {
    let [_, pack] = released();
    let (layout, model) = (pack.layout(), pack.model().unwrap().unwrap());
    let mut values = pack.decode(0).unwrap();
    values.push(values[0]);
    assert_eq!(PackCoder::new(&model, layout).unwrap().run().add(0, &values), None);

    let mut forged = Vec::new();
    leb128::write::unsigned(&mut forged, values.len() as u64).unwrap();
    forged.extend(vec![0; values.len().div_ceil(CHUNK)]);
    assert_eq!(model.decode(layout, 0, &forged), None);
}

/// Makes a table in a folder, and opens the pack that has it now.
fn pack(folder: &Path, table: &str) -> impl Fn() -> Result<Arc<Pack>> {
    let (board, table): (Board, _) = ("3x3".parse().unwrap(), table.parse().unwrap());
    crate::generate(&Selection::named(board, [table]), folder).unwrap();
    let tablebase = Tablebase::open(folder);
    move || {
        let catalog = tablebase.catalog();
        Ok(catalog.of_class(board, Class::of(table))?.sound(catalog.source())?.packs.remove(0))
    }
}

#[test]
fn any_changed_byte_of_a_shrunk_file_is_caught() {
    let folder = tempfile::tempdir().unwrap();
    let pages = |pack: &Pack| (0..pack.layout().pages()).map(|page| pack.decode(page)).collect::<Vec<_>>();
    for table in ["KPvKPP", "KPPvKP"] {
        let open = pack(folder.path(), table);
        let fast = open().unwrap();
        let right: Vec<Vec<u8>> = pages(&fast).into_iter().map(Result::unwrap).collect();
        let staged = match Codec::derives(fast.contents().class()) {
            true => derived(&fast, folder.path()).unwrap(),
            false => recoded(&fast, folder.path(), || Ok(()), |_| ()).unwrap(),
        };
        staged.publish().unwrap();
        open().unwrap().check().unwrap();
        let whole = fs::read(fast.path()).unwrap();
        for place in 0..whole.len() {
            let mut changed = whole.clone();
            changed[place] ^= 1 << (place % 8);
            fs::write(fast.path(), changed).unwrap();
            let checked = open().and_then(|pack| pack.check());
            assert!(matches!(checked, Err(Error::Damaged { .. })), "byte {place}");
            if let Some(pack) = open().ok().filter(|pack| pack.codec() == Codec::Modelled && place % 16 == 0)
            {
                let mut pages = pages(&pack).into_iter().zip(&right);
                assert!(pages.all(|(page, right)| page.is_err() || page.is_ok_and(|page| page == *right)));
            }
        }
    }
}

#[test]
fn a_stop_leaves_the_pack_as_it_was_and_nothing_else() {
    let folder = tempfile::tempdir().unwrap();
    let fast = pack(folder.path(), "KPPvKP")().unwrap();
    let files = || fs::read_dir(fast.path().parent().unwrap()).unwrap().count();
    let before = files();
    // The temporary file shows that the writing has begun.
    let go_on = || if files() > before { Err(Error::Stopped) } else { Ok(()) };
    assert!(matches!(modelled(&fast, folder.path(), go_on, |_| ()), Err(Error::Stopped)));
    assert_eq!(files(), before);
    fast.check().unwrap();
}

#[test]
fn a_pack_that_is_shrunk_while_it_is_open_does_not_count_as_damaged() {
    let folder = tempfile::tempdir().unwrap();
    let open = pack(folder.path(), "KvKR");
    let fast = open().unwrap();
    derived(&fast, folder.path()).unwrap().publish().unwrap();
    assert_eq!(open().unwrap().codec(), Codec::Derived);
    assert!(fast.check().unwrap_err().is_not_found());
}
