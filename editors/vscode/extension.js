const path = require("node:path");
const vscode = require("vscode");
const { LanguageClient } = require("vscode-languageclient/node");
const { Preview } = require("./preview");

let client;
let starting = Promise.resolve();

function executable() {
  const command = vscode.workspace.getConfiguration("pgmdsl").get("path") || "pgmdsl";
  const folder = vscode.workspace.workspaceFolders?.[0];
  const isPath = path.basename(command) !== command;
  return isPath && folder && vscode.workspace.isTrusted
    ? path.resolve(folder.uri.fsPath, command)
    : command;
}

async function stop() {
  if (client?.isRunning()) await client.dispose();
  client = undefined;
}

async function start(context, outputChannel) {
  await stop();
  const command = executable();
  // Windows looks for a program in the working folder first, so that is not the workspace.
  const server = { command, args: ["lsp"], options: { cwd: context.extensionPath } };
  const documentSelector = ["file", "untitled"].map((scheme) => ({ scheme, language: "pgm" }));
  client = new LanguageClient("pgmdsl", server, { documentSelector, outputChannel });
  try {
    await client.start();
  } catch {
    const advice = "Install pgmdsl, or give its place in the setting pgmdsl.path.";
    vscode.window.showErrorMessage(`Cannot run ${command}. ${advice}`);
  }
}

async function report(document, cancellation) {
  await starting;
  if (!client?.isRunning()) throw new Error("The pgmdsl server is not running.");
  const uri = client.code2ProtocolConverter.asUri(document.uri);
  return client.sendRequest("pgmdsl/report", { uri }, cancellation);
}

exports.activate = (context) => {
  const output = vscode.window.createOutputChannel("pgmdsl");
  const preview = new Preview(report);
  const restart = () => {
    starting = starting.then(() => start(context, output)).catch((e) => output.appendLine(`${e}`));
    preview.refresh();
  };
  context.subscriptions.push(
    output,
    preview,
    vscode.commands.registerCommand("pgmdsl.preview", () => preview.open()),
    vscode.commands.registerCommand("pgmdsl.restart", restart),
    vscode.workspace.onDidGrantWorkspaceTrust(restart),
    vscode.workspace.onDidChangeConfiguration((change) => {
      if (change.affectsConfiguration("pgmdsl.path")) restart();
    }),
  );
  restart();
};

exports.deactivate = stop;
