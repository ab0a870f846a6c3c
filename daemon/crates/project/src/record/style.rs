//! The CSS that an item has brought, and how it is stored.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use wensity_base::{Hash, RelPath};
use wensity_source::css::RecordedPiece;

use super::ItemRecord;

/// A longer style is stored once for all the items that have it: every `@wensity` item brings the same 23 KB.
const MOST_PIECES_INLINE: usize = 32;
/// Lower, because items that bring one long style each find the same few pieces of it.
const MOST_FOUND_PIECES_INLINE: usize = 4;

/// What one item has brought to one stylesheet.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Style(Arc<Vec<RecordedPiece>>);

impl Style {
    pub fn new(pieces: Vec<RecordedPiece>) -> Self {
        Self(Arc::new(pieces))
    }

    pub fn pieces(&self) -> &[RecordedPiece] {
        &self.0
    }
}

/// An item as the lockfile and the undo history store it.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct PackedItem {
    #[serde(flatten)]
    item: ItemRecord,
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    css: BTreeMap<RelPath, PackedStyle>,
    #[serde(default, rename = "foundCss", skip_serializing_if = "Option::is_none")]
    found_css: Option<PackedStyle>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(untagged)]
enum PackedStyle {
    /// A key of [`SharedStyles`].
    Shared(Hash),
    Inline(Style),
}

/// The long styles of the packed items, by hash.
#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(transparent)]
pub struct SharedStyles(BTreeMap<Hash, Style>);

impl SharedStyles {
    pub fn pack(&mut self, item: &ItemRecord) -> PackedItem {
        let found = Some(&item.found_css).filter(|style| !style.pieces().is_empty());
        let found_css = found.map(|style| self.pack_style(style, MOST_FOUND_PIECES_INLINE));
        let css = item.css.iter();
        let css = css.map(|(sheet, it)| (sheet.clone(), self.pack_style(it, MOST_PIECES_INLINE)));
        PackedItem { css: css.collect(), found_css, item: item.clone() }
    }

    fn pack_style(&mut self, style: &Style, most_inline: usize) -> PackedStyle {
        if style.pieces().len() <= most_inline {
            return PackedStyle::Inline(style.clone());
        }
        let hash = Hash::of(serde_json::to_vec(style).expect("pieces are strings"));
        self.0.insert(hash, style.clone());
        PackedStyle::Shared(hash)
    }

    pub fn unpack(&self, PackedItem { item, css, found_css }: PackedItem) -> ItemRecord {
        let unpack_style = |packed| match packed {
            PackedStyle::Inline(style) => style,
            PackedStyle::Shared(hash) => self.0.get(&hash).cloned().unwrap_or_default(),
        };
        let css = css.into_iter().map(|(sheet, packed)| (sheet, unpack_style(packed)));
        let found_css = found_css.map(unpack_style).unwrap_or_default();
        ItemRecord { css: css.collect(), found_css, ..item }
    }
}
