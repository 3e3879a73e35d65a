// Starts what every page has. Anything more is a module that an element names in data-module.

import "./forms.js";
import "./controls.js";
import { enhance } from "./enhance.js";
import { startLive } from "./live.js";
import { showCarriedToast } from "./toast.js";

startLive();
showCarriedToast();
enhance(document.body).then(() => {
  document.documentElement.dataset.ready = "";
});
