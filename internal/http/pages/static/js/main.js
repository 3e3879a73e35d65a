// Starts what every page has. Anything more is a module that an element names in data-module.

import "./dialogs.js";
import "./forms.js";
import { showCurrentLinks } from "./controls.js";
import { enhance } from "./enhance.js";
import { startLive } from "./live.js";
import { showCarriedToast } from "./toast.js";
import { remember } from "./update.js";

remember(document.body);
showCurrentLinks();
startLive();
showCarriedToast();
enhance(document.body).then(() => {
  document.documentElement.dataset.ready = "";
});
