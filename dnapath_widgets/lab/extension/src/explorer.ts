/** Opens the explorer's notebook, and runs its first cell unless that already shows one. */

import type { JupyterFrontEnd } from "@jupyterlab/application";
import type { CodeCell } from "@jupyterlab/cells";
import { PathExt } from "@jupyterlab/coreutils";
import { NotebookActions, type NotebookPanel } from "@jupyterlab/notebook";
import type { Kernel } from "@jupyterlab/services";

import { explorerNotebook } from "./notebooks";

const WIDGET_VIEW = "application/vnd.jupyter.widget-view+json";
const FILE_VERSION = "dnapath_file_modified";

async function showsLiveWidget(cell: CodeCell, kernel: Kernel.IKernelConnection) {
  const { outputs } = cell.model;
  const view = outputs.length > 0 ? outputs.get(outputs.length - 1).data[WIDGET_VIEW] : undefined;
  if (!view) return false;
  const { content } = await kernel.requestCommInfo({ target_name: "jupyter.widget" });
  return content.status === "ok" && (view as { model_id: string }).model_id in content.comms;
}

/** Return the notebook as soon as it is open, with a promise that its explorer has started. */
export async function openExplorer(app: JupyterFrontEnd, folder: string, file?: string) {
  const { contents } = app.serviceManager;
  const modified = file && (await contents.get(file, { content: false })).last_modified;
  const { path, code } = await explorerNotebook(contents, folder, file && PathExt.basename(file));
  const panel: NotebookPanel = await app.commands.execute("docmanager:open", {
    path,
    factory: "Notebook",
  });
  return { panel, started: start(panel, code, modified) };
}

async function start(panel: NotebookPanel, code: string, modified?: string): Promise<void> {
  const { content: notebook, context, sessionContext } = panel;
  await context.ready;
  await sessionContext.ready;
  const cell = notebook.widgets[0] as CodeCell;
  const kernel = sessionContext.session?.kernel;
  // Only the code that was written here runs unasked, whoever made the notebook.
  if (!kernel || cell.model.sharedModel.getSource() !== code) return;
  // Running it again would discard a result that the user has not saved.
  const current = cell.model.getMetadata(FILE_VERSION) === modified;
  if (current && (await showsLiveWidget(cell, kernel))) return;

  if (modified) cell.model.setMetadata(FILE_VERSION, modified);
  await NotebookActions.runCells(notebook, [cell], sessionContext);
  // A reloaded page finds the explorer through the saved output.
  if (!context.isDisposed) await context.save();
}
