const vscode = require("vscode");

const POLICY = `<meta http-equiv="Content-Security-Policy"
  content="default-src 'none'; style-src 'unsafe-inline'; base-uri 'none'; form-action 'none'">`;
const PAUSE_MS = 200;

function notice(heading, paragraphs = []) {
  const escaped = (text) => text.replace(/[&<>]/g, (sign) => `&#${sign.charCodeAt(0)};`);
  const body = paragraphs.map((text) => `<pre>${escaped(text)}</pre>`).join("");
  const head = "<head><style>pre { white-space: pre-wrap }</style></head>";
  return `<!DOCTYPE html><html>${head}<body><p>${escaped(heading)}</p>${body}</body></html>`;
}

/** One panel, which shows the report on the model that was last in front, saved or not. */
exports.Preview = class {
  constructor(report) {
    this.report = report;
    this.listeners = vscode.Disposable.from(
      vscode.window.onDidChangeActiveTextEditor((editor) => this.follow(editor?.document)),
      vscode.workspace.onDidChangeTextDocument(({ document, contentChanges }) => {
        if (document === this.document && contentChanges.length) this.refresh();
      }),
    );
  }

  open() {
    const beside = { viewColumn: vscode.ViewColumn.Beside, preserveFocus: true };
    if (!this.panel) {
      const options = { enableScripts: false, enableForms: false, localResourceRoots: [] };
      this.panel = vscode.window.createWebviewPanel("pgmdsl.report", "Report", beside, options);
      this.panel.onDidDispose(() => {
        this.cancel();
        this.panel = this.document = undefined;
      });
    }
    this.panel.reveal(this.panel.viewColumn ?? beside.viewColumn, true);
    this.follow(vscode.window.activeTextEditor?.document);
  }

  follow(document) {
    if (!this.panel || document?.languageId !== "pgm" || document === this.document) return;
    this.document = document;
    this.panel.title = `Report: ${document.uri.path.split("/").pop()}`;
    this.refresh();
  }

  refresh() {
    if (!this.document) return;
    this.cancel();
    const { token } = (this.request = new vscode.CancellationTokenSource());
    this.timer = setTimeout(async () => {
      // A report on an older text must not stay in view for long.
      this.timer = setTimeout(() => this.show(notice("Analysing…")), 5 * PAUSE_MS);
      const page = await this.page(token);
      if (token.isCancellationRequested) return;
      clearTimeout(this.timer);
      this.show(page);
    }, PAUSE_MS);
  }

  async page(token) {
    try {
      const found = await this.report(this.document, token);
      if (!found) return notice("The server does not have this file open.");
      return found.html ?? notice("There is no report until these are mended.", found.errors);
    } catch (error) {
      return notice(error.message);
    }
  }

  show(page) {
    this.panel.webview.html = page.replace("<head>", `<head>${POLICY}`);
  }

  cancel() {
    clearTimeout(this.timer);
    this.request?.cancel();
  }

  dispose() {
    this.listeners.dispose();
    this.panel?.dispose();
  }
};
