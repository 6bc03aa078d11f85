import { PageConfig } from "@jupyterlab/coreutils";

// Voilà loads every installed extension, but lacks the parts of JupyterLab that this one imports.
const inVoila = PageConfig.getOption("fullLabextensionsUrl").endsWith("/voila/labextensions");

export default inVoila ? [] : [(await import("./plugin")).default];
