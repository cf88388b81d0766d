//! Batches that are put by to be read again. Only those that must spill are packed.

use std::sync::Arc;

use arrow_array::cast::AsArray;
use arrow_array::types::ByteViewType;
use arrow_array::{ArrayRef, GenericByteViewArray};
use catalyst_expressions::Attribute;
use catalyst_types::{BATCH_ROWS, Batch, Result};

use super::{Held, Store, StoredPage};
use crate::packed::{Layout, Page, Rows};
use crate::schedule::{Morsel, fold_runs};

/// A list of batches, none of which is empty. Clones share them.
#[derive(Clone)]
pub struct Spool {
    pub store: Arc<Store>,
    layout: Arc<Layout>,
    pieces: Vec<Arc<Piece>>,
}

enum Piece {
    AsItCame { batch: Batch, held: Held },
    Packed(StoredPage),
}

impl Spool {
    pub fn new(columns: &[Attribute], store: Arc<Store>) -> Result<Spool> {
        Ok(Spool { store, layout: Arc::new(Layout::of_columns(columns)?), pieces: Vec::new() })
    }

    /// All the rows of `input`, in order.
    pub fn collect(input: Vec<Morsel>, columns: &[Attribute], store: Arc<Store>) -> Result<Spool> {
        let (mut spool, runs) = (Spool::new(columns, store)?, input.len());
        let runs = fold_runs(input, runs, |_, share| {
            share.map(|batch| spool.piece(batch)).collect::<Result<Vec<_>>>()
        })?;
        spool.pieces = runs.concat();
        Ok(spool)
    }

    pub fn push(&mut self, batch: Batch) -> Result<()> {
        self.pieces.push(self.piece(batch)?);
        Ok(())
    }

    fn piece(&self, mut batch: Batch) -> Result<Arc<Piece>> {
        batch.columns.iter_mut().for_each(shrink);
        Ok(Arc::new(match self.store.hold(batch.bytes()) {
            Some(held) => Piece::AsItCame { batch, held },
            None => {
                let mut rows = Rows::default();
                self.layout.pack(&batch, &mut rows)?;
                Piece::Packed(self.store.keep(Page::new(rows, Rows::default()))?)
            }
        }))
    }

    /// How many rows each batch has.
    pub fn lengths(&self) -> impl Iterator<Item = usize> {
        self.pieces.iter().map(|piece| piece.rows())
    }

    /// How much of the budget its batches hold.
    pub fn bytes(&self) -> usize {
        let bytes = |piece: &Arc<Piece>| match &**piece {
            Piece::AsItCame { held, .. } => held.bytes(),
            Piece::Packed(_) => 0,
        };
        self.pieces.iter().map(bytes).sum()
    }

    pub fn batch(&self, index: usize) -> Result<Batch> {
        self.pieces[index].load(&self.layout)
    }

    /// The batches, if all are in memory.
    pub fn in_memory(&self) -> Option<Vec<Batch>> {
        let batch = |piece: &Arc<Piece>| match &**piece {
            Piece::AsItCame { batch, .. } => Some(batch.clone()),
            Piece::Packed(_) => None,
        };
        self.pieces.iter().map(batch).collect()
    }

    /// Morsels that give the batches. Each is freed once no spool or morsel needs it.
    pub fn morsels(&self) -> Vec<Morsel> {
        let morsel = |pieces: &[Arc<Piece>]| {
            let (pieces, layout) = (pieces.to_vec(), self.layout.clone());
            Morsel::new(pieces.iter().map(|piece| piece.rows() as u64).sum(), move || {
                Ok(Box::new(pieces.into_iter().map(move |piece| piece.load(&layout))))
            })
        };
        self.pieces.chunks(Morsel::ROWS / BATCH_ROWS).map(morsel).collect()
    }
}

impl Piece {
    fn rows(&self) -> usize {
        match self {
            Piece::AsItCame { batch, .. } => batch.rows,
            Piece::Packed(page) => page.rows,
        }
    }

    fn load(&self, layout: &Layout) -> Result<Batch> {
        match self {
            Piece::AsItCame { batch, .. } => Ok(batch.clone()),
            Piece::Packed(page) => layout.unpack_all(&page.load()?.keys),
        }
    }
}

/// Cuts `column` loose from memory that it hardly uses. A few strings may keep alive the whole page of a file that they
/// were read from.
fn shrink(column: &mut ArrayRef) {
    fn copied<T: ByteViewType>(strings: &GenericByteViewArray<T>) -> Option<ArrayRef> {
        let kept: usize = strings.data_buffers().iter().map(|buffer| buffer.capacity()).sum();
        (kept > 2 * strings.total_buffer_bytes_used()).then(|| Arc::new(strings.gc()) as ArrayRef)
    }
    if let Some(copy) =
        column.as_string_view_opt().and_then(copied).or_else(|| copied(column.as_binary_view_opt()?))
    {
        *column = copy;
    }
}
