import glue from 'virtual:glue/core';
import { serve } from './host.js';

serve(glue);
