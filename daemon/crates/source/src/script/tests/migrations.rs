use serde_json::json;

use super::*;

/// `expected` is `None` where the text stays. CRLF and a BOM must make no difference.
#[track_caller]
fn check(migrate: impl Fn(&str) -> Option<String>, source: &str, expected: Option<&str>) {
    let as_saved = |text: &str| format!("\u{feff}{}", text.replace('\n', "\r\n"));
    assert_eq!(migrate(source).as_deref(), expected);
    assert_eq!(migrate(&as_saved(source)), expected.map(as_saved));
}

fn radix(source: &str) -> Option<String> {
    migrate_radix("a.tsx", source, &|_| true, &[])
}

#[test]
fn single_packages_become_one_import_and_slot_a_member() {
    check(
        radix,
        "import type * as LabelPrimitive from '@radix-ui/react-label';
import { Slot } from '@radix-ui/react-slot';
import * as Sheet from '@radix-ui/react-alert-dialog';

const A = (props: Props<typeof Slot>) => <Slot id='Slot'>{asChild ? Slot : 'a'}</Slot>;
",
        Some("import { type Label as LabelPrimitive, Slot as SlotPrimitive, AlertDialog as Sheet } from 'radix-ui';

const A = (props: Props<typeof SlotPrimitive.Slot>) => <SlotPrimitive.Slot id='Slot'>{asChild ? SlotPrimitive.Slot : 'a'}</SlotPrimitive.Slot>;
"),
    );
}

#[test]
fn a_named_import_compiles_unless_the_user_has_it_as_shadcn_left_it() {
    let source =
        "import { type DialogProps } from \"@radix-ui/react-dialog\"\nlet a: DialogProps\n";
    check(
        radix,
        source,
        Some(
            "import { type Dialog as DialogPrimitive } from \"radix-ui\"\nlet a: DialogPrimitive.DialogProps\n",
        ),
    );
    check(
        |source| migrate_radix("a.tsx", source, &|_| true, &["DialogProps"]),
        source,
        Some("import { type DialogProps } from \"radix-ui\"\nlet a: DialogProps\n"),
    );
}

#[test]
fn what_radix_ui_cannot_give_stays() {
    for source in [
        "import { CheckIcon } from '@radix-ui/react-icons'\n",
        "import { useControllableState } from '@radix-ui/react-use-controllable-state'\n",
        "import { Slot } from '@radix-ui/react-slot'\nexport { Slot }\n",
        "import { Slot } from '@radix-ui/react-slot'\nconst all = { Slot }\n",
        "import { Slot } from '@radix-ui/react-slot'\nconst f = (Slot) => Slot\n",
    ] {
        check(radix, source, None);
    }
}

#[test]
fn icons_move_by_the_map() {
    let map = json!({
        "Check": { "lucide": "Check", "radix": "CheckIcon", "hugeicons": "Tick02Icon" },
        "X": { "lucide": "X", "radix": "Cross2Icon", "tabler": "IconX" },
    });
    let to = |library| {
        let map = &map;
        move |source: &str| migrate_icons("a.tsx", source, library, map, &|_, _| false)
    };
    check(
        to("lucide"),
        "import { CheckIcon, Cross2Icon } from '@radix-ui/react-icons'\nconst a = <CheckIcon as={Cross2Icon} />\n",
        Some("import { Check, X } from 'lucide-react'\nconst a = <Check as={X} />\n"),
    );
    let lucide =
        "import { CheckIcon, X } from 'lucide-react'\nconst a = [<CheckIcon id='a' />, <X />]\n";
    check(
        to("hugeicons"),
        lucide,
        Some(
            "import { X } from 'lucide-react'
import { HugeiconsIcon } from '@hugeicons/react'
import { Tick02Icon } from '@hugeicons/core-free-icons'
const a = [<HugeiconsIcon icon={Tick02Icon} strokeWidth={2} id='a' />, <X />]
",
        ),
    );
    check(to("lucide"), lucide, None);
    check(to("tabler"), "import { X } from 'lucide-react'\nconst icons = [X]\n", None);
    check(|source| migrate_icons("a.tsx", source, "radix", &map, &|_, _| true), lucide, None);
}
