/** The ways into the explorer: the launcher, the palette and the file browser. */

import type { JupyterFrontEnd, JupyterFrontEndPlugin } from "@jupyterlab/application";
import { ICommandPalette, showErrorMessage } from "@jupyterlab/apputils";
import { PathExt } from "@jupyterlab/coreutils";
import { IFileBrowserFactory } from "@jupyterlab/filebrowser";
import { ILauncher } from "@jupyterlab/launcher";

import { openExplorer } from "./explorer";
import { icon, iconUrl } from "./icon";
import { registerResults } from "./results";

const EXPLORE = "dnapath:explore";
const ANALYSE = "dnapath:analyse";
const DATA_FILE =
  /\.(csv|tsv|tab|txt|gct|soft|h5ad|parquet|xls[xmb]?|ods)(\.(gz|bgz|bz2|xz|zst|zip))?$/i;

function activate(
  app: JupyterFrontEnd,
  browsers: IFileBrowserFactory | null,
  launcher: ILauncher | null,
  palette: ICommandPalette | null,
): void {
  const open = async (folder: string, file?: string) => {
    const report = (error: unknown) =>
      void showErrorMessage("dnapath could not open its notebook in this folder", error as Error);
    const opened = await openExplorer(app, folder, file).catch(report);
    opened?.started.catch(report);
    return opened;
  };

  // An impatient second double-click would otherwise make a second notebook.
  const opening = new Set<string>();
  const openFile = async (path: string) => {
    if (opening.has(path)) return;
    opening.add(path);
    const opened = await open(PathExt.dirname(path), path);
    await Promise.allSettled([opened?.started]);
    opening.delete(path);
  };

  const selectedDataFile = () => {
    const [first, ...others] = browsers?.tracker.currentWidget?.selectedItems() ?? [];
    return first?.type === "file" && !others.length && DATA_FILE.test(first.name) ? first : null;
  };

  app.commands.addCommand(EXPLORE, {
    label: ({ isPalette }) => (isPalette ? "Open the dnapath Explorer" : "dnapath"),
    caption: "Find the pathways that are wired differently between groups of samples",
    icon: ({ isPalette }) => (isPalette ? undefined : icon),
    // The launcher gives its place to the widget that this returns.
    execute: async ({ cwd }) => {
      const folder = (cwd as string | undefined) ?? browsers?.tracker.currentWidget?.model.path;
      return (await open(folder ?? ""))?.panel;
    },
  });
  app.commands.addCommand(ANALYSE, {
    label: "Analyse with dnapath",
    icon,
    isVisible: () => selectedDataFile() !== null,
    execute: () => {
      const file = selectedDataFile();
      if (file) void openFile(file.path);
    },
  });

  launcher?.add({ command: EXPLORE, category: "Notebook", kernelIconUrl: iconUrl, rank: 100 });
  palette?.addItem({ command: EXPLORE, category: "dnapath", args: { isPalette: true } });
  app.contextMenu.addItem({
    command: ANALYSE,
    selector: '.jp-DirListing-item[data-isdir="false"]',
    rank: 2,
  });
  registerResults(app.docRegistry, openFile);
}

const plugin: JupyterFrontEndPlugin<void> = {
  id: "dnapath-widgets:plugin",
  description: "Opens the dnapath explorer in a notebook.",
  autoStart: true,
  optional: [IFileBrowserFactory, ILauncher, ICommandPalette],
  activate,
};

export default plugin;
