/** Makes `.dnapath` a kind of file that JupyterLab opens by handing its path to a function. */

import {
  ABCWidgetFactory,
  Base64ModelFactory,
  type DocumentRegistry,
  DocumentWidget,
} from "@jupyterlab/docregistry";
import type { Contents } from "@jupyterlab/services";
import { Toolbar } from "@jupyterlab/ui-components";
import { Widget } from "@lumino/widgets";

import { icon } from "./icon";

const NAME = "dnapath";

/** The kernel reads the file, so the browser need not download it. */
class UnreadModelFactory extends Base64ModelFactory {
  get name(): string {
    return NAME;
  }

  get fileFormat(): Contents.FileFormat {
    return null;
  }
}

class HandOver extends ABCWidgetFactory<DocumentWidget> {
  constructor(private open: (path: string) => void) {
    super({ name: "dnapath explorer", modelName: NAME, fileTypes: [NAME], defaultFor: [NAME] });
  }

  protected createNewWidget(context: DocumentRegistry.Context): DocumentWidget {
    // The usual toolbar resizes itself later, and would fail once it is closed.
    const standIn = new DocumentWidget({ context, content: new Widget(), toolbar: new Toolbar() });
    // Closed before it loads, or JupyterLab would copy the samples' values into a checkpoint.
    queueMicrotask(() => standIn.dispose());
    this.open(context.path);
    return standIn;
  }
}

export function registerResults(registry: DocumentRegistry, open: (path: string) => void): void {
  registry.addFileType({
    name: NAME,
    displayName: "dnapath result",
    extensions: [".dnapath"],
    mimeTypes: ["application/zip"],
    fileFormat: "base64",
    icon,
  });
  registry.addModelFactory(new UnreadModelFactory());
  registry.addWidgetFactory(new HandOver(open));
}
