// Opens the field for pasting a sheet, unless it holds orders, which stay sealed.

import { hasDraft } from "./drafts.js";

const seal = document.querySelector("#paste");
const pasting = seal.querySelector("form");

if (!pasting.elements._sheet.value && !hasDraft(pasting.dataset.draft)) seal.open = true;
