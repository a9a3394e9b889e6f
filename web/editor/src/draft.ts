const STORAGE_KEY = "joinwise draft";
const MOST_UNDO_STEPS = 200;
/** Keys that follow each other within this time are undone together. */
const TYPING_PAUSE_MILLISECONDS = 1000;

/**
 * The file that is open, with its history. The history holds whole texts, so that drawing, typing
 * and a repair are undone alike, and a repair gives exactly the text that was proved sound.
 */
export class Draft {
  private readonly past: string[] = [];
  private readonly future: string[] = [];
  private lastTyped = -Infinity;

  /** `saved` is the text as it was opened or last saved. */
  constructor(
    readonly name: string,
    public text: string,
    public saved: string | null = text,
  ) {}

  /** This tab's draft, or else the last one of any tab. */
  static restore(): Draft | undefined {
    try {
      const { name, text, isUnsaved } = JSON.parse(sessionStorage.getItem(STORAGE_KEY) ?? localStorage.getItem(STORAGE_KEY) ?? "{}");
      return typeof name === "string" && typeof text === "string" ? new Draft(name, text, isUnsaved ? null : text) : undefined;
    } catch {
      return undefined;
    }
  }

  /** False if the browser has no room for it, or allows no storage. */
  store(): boolean {
    try {
      const record = JSON.stringify({ name: this.name, text: this.text, isUnsaved: this.isUnsaved });
      for (const storage of [sessionStorage, localStorage]) {
        // If the new draft does not fit, an older one must not come back in its place.
        storage.removeItem(STORAGE_KEY);
        storage.setItem(STORAGE_KEY, record);
      }
      return true;
    } catch {
      return false;
    }
  }

  get isUnsaved(): boolean {
    return this.text !== this.saved;
  }

  get canUndo(): boolean {
    return this.past.length > 0;
  }

  get canRedo(): boolean {
    return this.future.length > 0;
  }

  edit(text: string, isTyped = false): void {
    if (text === this.text) return;
    const now = performance.now();
    if (!isTyped || now - this.lastTyped > TYPING_PAUSE_MILLISECONDS) this.past.push(this.text);
    if (this.past.length > MOST_UNDO_STEPS) this.past.shift();
    this.lastTyped = isTyped ? now : -Infinity;
    this.future.length = 0;
    this.text = text;
  }

  undo(): void {
    this.move(this.past, this.future);
  }

  redo(): void {
    this.move(this.future, this.past);
  }

  private move(from: string[], to: string[]): void {
    const text = from.pop();
    if (text === undefined) return;
    to.push(this.text);
    this.text = text;
    this.lastTyped = -Infinity;
  }
}
