import { LabIcon } from "@jupyterlab/ui-components";

// Three genes, with an edge in each group's colour. It reads on light and dark backgrounds.
const SVG = `<svg xmlns="http://www.w3.org/2000/svg" width="16" viewBox="0 0 24 24">
  <path d="M12 5 4.5 18.5" stroke="#0072b2" stroke-width="2.6"/>
  <path d="M12 5l7.5 13.5" stroke="#d55e00" stroke-width="2.6"/>
  <path d="M4.5 18.5h15" stroke="#9aa3ad" stroke-width="1.2"/>
  <g fill="#8856d0">
    <circle cx="12" cy="5" r="4"/><circle cx="4.5" cy="18.5" r="3.2"/>
    <circle cx="19.5" cy="18.5" r="3.2"/>
  </g>
</svg>`;

export const icon = new LabIcon({ name: "dnapath-widgets:network", svgstr: SVG });
export const iconUrl = `data:image/svg+xml,${encodeURIComponent(SVG)}`;
