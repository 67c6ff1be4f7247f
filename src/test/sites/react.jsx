import { StrictMode, useEffect, useState } from "react";
import { createRoot } from "react-dom/client";
import { Link, Outlet, RouterProvider, createBrowserRouter } from "react-router";

const Post = () => (
  <p>
    <span id="views" data-tally="views" /> views <tally-like />
  </p>
);

function Layout() {
  const [token, setToken] = useState(null);
  useEffect(() => {
    window.tally?.setToken(token);
  }, [token]);
  return (
    <>
      <Outlet />
      <Link to="/post/2">Post 2</Link>
      <Link to="/post/3">
        <b>Post 3</b> <tally-like label="Listed" data-id="/react/post/3" />
      </Link>
      <button onClick={() => setToken(window.annsToken)}>Log in</button>
    </>
  );
}

const routes = [{ Component: Layout, children: [{ path: "/post/:id", Component: Post }] }];

createRoot(document.getElementById("app")).render(
  <StrictMode>
    <RouterProvider router={createBrowserRouter(routes, { basename: "/react" })} />
  </StrictMode>,
);
