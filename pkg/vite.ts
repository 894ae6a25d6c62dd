/** `tutti-mpi/vite`: makes the pages of `vite` and `vite preview` cross-origin isolated. */
import { isolationHeaders } from './isolation.ts';

/** As much of Vite's types as the plugin uses, so that the package's own need no Vite. */
interface Server {
  middlewares: {
    use(
      handler: (
        request: unknown,
        response: { setHeader(name: string, value: string): unknown },
        next: () => void,
      ) => void,
    ): unknown;
  };
}

export interface TuttiPlugin {
  name: string;
  config(): object;
  configureServer(server: Server): void;
  configurePreviewServer(server: Server): void;
}

/** Add it to `plugins`. A production server must send the two headers itself. */
export default function tutti(): TuttiPlugin {
  // A middleware, since `server.headers` misses the pages that frameworks render themselves.
  const isolate = ({ middlewares }: Server) => {
    middlewares.use((_request, response, next) => {
      for (const [name, value] of Object.entries(isolationHeaders)) response.setHeader(name, value);
      next();
    });
  };
  return {
    name: 'tutti-mpi',
    config: () => ({
      worker: { format: 'es' },
      // Vite does not scan workers, and would reload the page in mid-job on finding this import.
      optimizeDeps: { include: ['tutti-mpi', 'tutti-mpi/rank', 'tutti-mpi/rust'] },
    }),
    configureServer: isolate,
    configurePreviewServer: isolate,
  };
}
