//! Why a plan leaves a file as it is.

use std::fmt;

use wensity_base::ItemId;

use crate::ConflictKind;

#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) enum Reason {
    UpToDate,
    AlreadyThere,
    HasHelper,
    Adopted,
    AdoptedWithoutVersion,
    /// An `add` does not bring an installed file up to date.
    BehindRegistry,
    Edited,
    OfUnknownVersion,
    /// The user had a file of that name before the item came.
    UsersOwn,
    /// As `UsersOwn`, and the user has been told of this version before.
    StillUsersOwn,
    ThereBeforeTemplate,
    ThereBeforeRemoval,
    AnotherItemsVersion,
    AnotherItemHasIt,
    Deleted(ItemId),
    /// As `Deleted`, and the user has been told of this version before.
    StillDeleted,
    NotText,
    HasMarkers,
    BaseLost,
    DroppedButEdited(ItemId),
    DroppedButImported {
        importer: String,
    },
    WouldHide {
        users_module: String,
    },
    /// The user's values stay. `names` lists the variables.
    CssDiffers {
        names: String,
        item: ItemId,
        is_theme: bool,
    },
    /// The item's lines have their new values, and later lines still have the old ones.
    CssRepeated {
        names: String,
    },
    CssGone {
        names: String,
        item: ItemId,
    },
}

impl Reason {
    /// `None` where nothing needs the user's attention.
    pub(crate) fn conflict_kind(&self) -> Option<ConflictKind> {
        match self {
            Self::UpToDate
            | Self::AlreadyThere
            | Self::HasHelper
            | Self::Adopted
            | Self::AdoptedWithoutVersion
            | Self::StillUsersOwn
            | Self::StillDeleted
            | Self::ThereBeforeRemoval
            | Self::AnotherItemHasIt => None,
            Self::BehindRegistry
            | Self::Edited
            | Self::OfUnknownVersion
            | Self::UsersOwn
            | Self::AnotherItemsVersion
            | Self::CssDiffers { is_theme: true, .. } => Some(ConflictKind::Overwritable),
            Self::ThereBeforeTemplate
            | Self::Deleted(_)
            | Self::NotText
            | Self::BaseLost
            | Self::DroppedButEdited(_)
            | Self::DroppedButImported { .. }
            | Self::WouldHide { .. }
            | Self::CssRepeated { .. }
            | Self::CssGone { .. }
            | Self::CssDiffers { is_theme: false, .. } => Some(ConflictKind::Kept),
            Self::HasMarkers => Some(ConflictKind::Markers),
        }
    }
}

impl fmt::Display for Reason {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(match self {
            Self::UpToDate => "up to date",
            Self::AlreadyThere => "already there",
            Self::HasHelper => "already has `cn`",
            Self::Adopted => "adopted",
            Self::AdoptedWithoutVersion => "adopted; its version is unknown",
            Self::BehindRegistry => "kept: `wensity update` brings the registry's newer version",
            Self::OfUnknownVersion => "kept: it is of unknown version, and differs from the registry's",
            Self::Edited => "kept: you edited it",
            Self::UsersOwn | Self::StillUsersOwn => {
                "kept: it was there before, and differs from the registry's"
            }
            Self::ThereBeforeTemplate | Self::ThereBeforeRemoval => "kept: it was there before",
            Self::AnotherItemsVersion => "kept: another item installed a different version",
            Self::AnotherItemHasIt => "kept: another item has it",
            Self::Deleted(id) => {
                return write!(formatter, "you deleted it; `wensity add {id}` brings the new version");
            }
            Self::StillDeleted => "you deleted it",
            Self::NotText => "kept: it is not UTF-8, so it cannot be merged",
            Self::HasMarkers => "kept: settle its conflict markers, then update again",
            Self::BaseLost => {
                "kept: the copy of it as installed is missing from `.wensity/base`; restore that from git, or pass `--overwrite`"
            }
            Self::DroppedButEdited(id) => {
                return write!(formatter, "kept: {id} no longer has it, but you edited it");
            }
            Self::DroppedButImported { importer } => {
                return write!(formatter, "kept: its item no longer has it, but `{importer}` imports it");
            }
            Self::WouldHide { users_module } => {
                return write!(formatter, "not created: your `{users_module}` has the same name, and is used in its place");
            }
            Self::CssDiffers { names, item, .. } => {
                return write!(formatter, "kept your {names}, where {item} has other values");
            }
            Self::CssRepeated { names } => {
                return write!(formatter, "kept your repeat of {names}, which has the old value; delete it to get the new one");
            }
            Self::CssGone { names, item } => {
                return write!(formatter, "no longer has {names}; `wensity add {item}` brings that back");
            }
        })
    }
}
