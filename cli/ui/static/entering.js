// Hands in the sheet that the players' order form has made.

import { dropOnceSaved } from "./drafts.js";

const orderForm = document.querySelector(".order-form");
const handingIn = document.querySelector("#hand-in form");

handingIn.addEventListener("submit", () => {
  handingIn.elements._sheet.value = orderForm.elements.sheet.value;
  // Once they are handed in, the orders are sealed. So the order form must then forget them.
  // `MOVES` is the name under which its script keeps them.
  dropOnceSaved(handingIn, `pitbook ${MOVES}`);
});
