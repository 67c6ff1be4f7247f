import Pjax from "pjax";

new Pjax({ selectors: ["body"], cacheBust: false });
