import { part } from "@page/dom.js";

import { Checks } from "./checks";
import { looseEnds } from "./diagram/loose-ends";
import { Diagram } from "./diagram/modeller";
import { Draft } from "./draft";
import { askAboutUnsaved, download, exportAs, withEnding } from "./files";
import { attempt, tell } from "./message";
import { Results } from "./results";

const BPMN_ROOT = /<([\w.-]+:)?definitions[\s>]/;

/** Keeps the draft, the canvas or text that shows it, and its results in line. */
export class Editor {
  draft = new Draft("", "");
  readonly results = new Results({
    apply: (repaired) => attempt(() => this.change((draft) => draft.edit(repaired))),
    showInText: (line, column) => this.showInText(line, column),
  });
  private readonly checks = new Checks(this.results);
  private readonly textArea = part(document, "#text", HTMLTextAreaElement);
  private readonly diagram = new Diagram(part(document, "#diagram", HTMLElement), {
    onEdit: () => this.withdraw(),
    onText: (text, isTyped) => this.onEdited(text, isTyped),
  });
  private isDiagram = true;
  /** The nodes that lacked a flow in the file as it came. BPMN allows that, so it is taken as meant. */
  private meantLoose = new Set<string>();
  private isStored = true;
  /** Loading takes a moment, and one load must end before the next begins. */
  private loading: Promise<unknown> = Promise.resolve();

  /** `onChange` is called whenever the draft or its history has changed. */
  constructor(private readonly onChange: (draft: Draft) => void) {
    this.textArea.addEventListener("input", () => this.onEdited(this.textArea.value, true));
    addEventListener("beforeunload", (event) => !this.isStored && this.draft.isUnsaved && event.preventDefault());
  }

  async open(draft: Draft): Promise<void> {
    const choice = this.draft.isUnsaved ? await askAboutUnsaved(this.draft) : "discard";
    if (choice === "cancel") return;
    if (choice === "save") this.save();
    tell("");
    await this.inTurn(async () => {
      this.draft = draft;
      this.withdraw();
      this.results.reset();
      this.setSurface(BPMN_ROOT.test(draft.text) && !/\.(dot|gv|json|tpn)$/i.test(draft.name));
      if (this.isDiagram) await this.openDiagram();
      if (!this.isDiagram) this.textArea.value = draft.text;
      this.check(true);
    });
  }

  /** Changes the draft's text as a whole, and shows the new one. */
  change(action: (draft: Draft) => void): Promise<void> {
    return this.inTurn(async () => {
      const before = this.draft.text;
      action(this.draft);
      if (this.draft.text === before) return;
      this.withdraw();
      if (this.isDiagram) await this.diagram.reload(this.draft.text);
      else this.replaceText(this.draft.text);
      this.check(!this.isDiagram);
    });
  }

  save(): void {
    const { draft } = this;
    download(this.isDiagram ? withEnding(draft.name, "bpmn") : draft.name, draft.text);
    draft.saved = draft.text;
    this.keep();
  }

  async export(format: string): Promise<void> {
    const notes = await exportAs(this.draft, format, this.results.model);
    tell(notes.length > 0 ? `Exported, with a note: ${notes.join("; ")}.` : "");
  }

  private inTurn(load: () => Promise<void>): Promise<void> {
    const done = this.loading.then(load);
    this.loading = done.catch(() => undefined);
    return done;
  }

  private setSurface(isDiagram: boolean): void {
    this.isDiagram = isDiagram;
    document.body.dataset.surface = isDiagram ? "diagram" : "text";
  }

  private async openDiagram(): Promise<void> {
    try {
      const problems = await this.diagram.open(this.draft.text);
      const isFinished = !this.draft.isUnsaved && !this.diagram.isBlank;
      this.meantLoose = new Set(isFinished ? looseEnds(this.diagram.elements).map(({ id }) => id) : []);
      if (problems.length > 0) tell(`The modeller could not read all of this file, and an edit may drop what it could not: ${problems[0]}`);
    } catch (error) {
      this.setSurface(false);
      tell(`The modeller cannot show this file (${error instanceof Error ? error.message.split("\n")[0] : error}), so it is open as text.`);
    }
  }

  private withdraw(): void {
    this.checks.cancel();
    this.results.withdraw();
  }

  private onEdited(text: string, isTyped: boolean): void {
    this.draft.edit(text, isTyped);
    this.check(!this.isDiagram);
  }

  private check(opensFault: boolean): void {
    const diagram = this.isDiagram ? this.diagram : undefined;
    const hints = diagram ? looseEnds(diagram.elements).filter(({ id }) => !this.meantLoose.has(id)) : [];
    this.results.expect({ diagram, hints, opensFault });
    this.keep();
    void this.checks.check(this.draft.name, this.draft.text, !diagram);
  }

  private keep(): void {
    const wasStored = this.isStored;
    this.isStored = this.draft.store();
    if (wasStored && !this.isStored) tell("The browser cannot keep this file over a reload. Save your changes before you leave.");
    this.onChange(this.draft);
  }

  /** Leaves the cursor where the texts first differ. */
  private replaceText(text: string): void {
    const before = this.textArea.value;
    let at = 0;
    while (at < text.length && text[at] === before[at]) at += 1;
    this.textArea.value = text;
    this.textArea.setSelectionRange(at, at);
  }

  private showInText(line: number, column: number): void {
    const { textArea } = this;
    const lines = textArea.value.split("\n");
    const start = lines.slice(0, line - 1).reduce((offset, { length }) => offset + length + 1, 0);
    const text = lines[line - 1] ?? "";
    textArea.focus();
    textArea.setSelectionRange(start + [...text].slice(0, column - 1).join("").length, start + text.length);
    textArea.scrollTop = (textArea.scrollHeight * line) / lines.length - textArea.clientHeight / 2;
  }
}
