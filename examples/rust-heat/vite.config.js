import tutti from 'tutti-mpi/vite';

export default { plugins: [tutti()] };
