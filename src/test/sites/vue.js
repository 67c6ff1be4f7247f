import { createApp, ref, watch } from "vue/dist/vue.esm-bundler.js";
import { createRouter, createWebHashHistory, createWebHistory } from "vue-router";

const byHash = location.pathname === "/vue-hash";

const Post = {
  template: `<p><span id="views" data-tally="views"></span> views <tally-like /></p>`,
};

const app = createApp({
  setup() {
    const token = ref(null);
    watch(token, (value) => window.tally?.setToken(value), { immediate: true });
    return { logIn: () => (token.value = window.annsToken), third: byHash ? "/vue-hash#/post/3" : "./3" };
  },
  template: `
    <RouterView />
    <RouterLink to="/post/2">Post 2</RouterLink>
    <RouterLink to="/post/3"><b>Post 3</b> <tally-like label="Listed" :data-id="third" /></RouterLink>
    <button @click="logIn">Log in</button>`,
});
app.config.compilerOptions.isCustomElement = (tag) => tag.startsWith("tally-");
app.use(
  createRouter({
    history: byHash ? createWebHashHistory() : createWebHistory("/vue"),
    routes: [{ path: "/post/:id", component: Post }],
  }),
);
app.mount("#app");
