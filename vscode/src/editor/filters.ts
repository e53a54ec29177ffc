import * as vscode from "vscode";

/** Whether each view lists what is over and done with, until a person says otherwise. */
const DEFAULTS = { runs: true, tasks: true, requests: false };
type Filter = keyof typeof DEFAULTS;

/** Each has a pair of commands, such as `animaworks.runs.showDone` and `hideDone`, and is kept with the workspace. */
export class Filters implements vscode.Disposable {
  readonly #changed = new vscode.EventEmitter<void>();
  readonly onDidChange = this.#changed.event;
  readonly #commands: vscode.Disposable[];

  constructor(private readonly kept: vscode.Memento) {
    this.#commands = (Object.keys(DEFAULTS) as Filter[]).flatMap((name) => {
      this.#announce(name);
      return [
        vscode.commands.registerCommand(`animaworks.${name}.showDone`, () => this.#set(name, true)),
        vscode.commands.registerCommand(`animaworks.${name}.hideDone`, () => this.#set(name, false)),
      ];
    });
  }

  showsDone(name: Filter): boolean {
    return this.kept.get(`${name}.showsDone`, DEFAULTS[name]);
  }

  dispose(): void {
    for (const command of this.#commands) command.dispose();
  }

  async #set(name: Filter, value: boolean): Promise<void> {
    await this.kept.update(`${name}.showsDone`, value);
    this.#announce(name);
    this.#changed.fire();
  }

  #announce(name: Filter): void {
    void vscode.commands.executeCommand("setContext", `animaworks.${name}.showsDone`, this.showsDone(name));
  }
}
