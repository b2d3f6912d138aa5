// Keeps the rest of a wrapped line under its start, so that long descriptions do not hide the nesting.

import { type Extension, RangeSetBuilder } from "@codemirror/state";
import { Decoration, type DecorationSet, type EditorView, ViewPlugin } from "@codemirror/view";

const DEEPEST_INDENT = 24;

export const hangingIndent: Extension = ViewPlugin.define(
  (view) => ({
    decorations: indents(view),
    update(update) {
      if (update.docChanged || update.viewportChanged) {
        this.decorations = indents(update.view);
      }
    },
  }),
  { decorations: (plugin) => plugin.decorations },
);

function indents({ viewport, state: { doc } }: EditorView): DecorationSet {
  const builder = new RangeSetBuilder<Decoration>();
  const last = doc.lineAt(viewport.to).number;
  for (let number = doc.lineAt(viewport.from).number; number <= last; number++) {
    const { from, text } = doc.line(number);
    const spaces = Math.min(text.search(/[^ ]/), DEEPEST_INDENT);
    if (spaces > 0) {
      builder.add(
        from,
        from,
        Decoration.line({ attributes: { style: `--hang: ${spaces + 2}ch` } }),
      );
    }
  }
  return builder.finish();
}
